"""The daemon's saving, alone in a process for strace: traced_daemon.py FOLDER [JSON BATCH]...

It opens the store and saves each batch in turn, whether or not the one before it failed. Looking
for the file `mark` shows in the trace where each step begins. The batch `snapshot` takes one, and
in this thread, which is the only one that is traced.
"""

import os
import sys
from pathlib import Path

import msgspec

from troubleboard import files
from troubleboard.game.events import Change
from troubleboard.store.listener import StoreListener
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.snapshots import Snapshots
from troubleboard.store.store import Store
from troubleboard.table.commands import Saved
from troubleboard.table.notices import SaveWanted


def draft_with_a_known_name(dir, prefix):
    name = dir / f"{prefix}draft"
    return os.open(name, os.O_RDWR | os.O_CREAT | os.O_TRUNC), str(name)


files.mkstemp = draft_with_a_known_name
Snapshots._order = lambda self, delay: None
folder, answers = Path(sys.argv[1]), []
os.access(folder / "mark", os.F_OK)
store = Store(folder)
listener = StoreListener(store, answers.append)
for batch in sys.argv[2:]:
    os.access(folder / "mark", os.F_OK)
    if batch == '"snapshot"':
        Snapshots(folder / FILE_NAME)._take(delay=0)
        continue
    changes = msgspec.json.decode(batch, type=tuple[Change, ...])
    listener.hear(SaveWanted(changes, store.memory, True), None)
    listener.flush()
print(sum(answer.count for answer in answers if isinstance(answer, Saved)), flush=True)
os._exit(0)

"""Time and extra memory for work on a long History, over HTTP, on Linux; see docs/testing.md."""

import argparse
import json
import re
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser_games import random_game, store_games
from support.process import Sim, eventually
from troubleboard.rules import COLOURS
from troubleboard.store.backups import CONTENT_TYPE
from troubleboard.store.schema import SNAPSHOT_NAME


def mib(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextmanager
def measured(sim, what):
    pid = sim.process.pid
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # The kernel forgets the peak so far.
    before, began = mib(pid, "VmRSS"), time.monotonic()
    yield
    took, extra = time.monotonic() - began, mib(pid, "VmHWM") - before
    print(f"{what}: {took:.1f} s, {extra:.1f} MiB more at the peak")


def ask(sim, path, body=None, headers=None):
    connection = HTTPConnection("127.0.0.1", sim.port, blocksize=2**16)
    connection.request("GET" if body is None else "POST", f"/api/{path}", body, headers or {})
    answer = connection.getresponse()
    assert answer.status == 200, answer.read()
    return answer


def main(folder, count):
    games = [random_game(seed, COLOURS[: 2 + seed % 3], {"red": "Ana"}) for seed in range(30)]
    for first in range(0, count, 500):
        numbers = range(first, min(first + 500, count))
        store_games(folder / "old", (games[number % len(games)] for number in numbers))
    backup = folder / "backup"
    with Sim(folder / "old") as sim:
        eventually((folder / "old" / SNAPSHOT_NAME).exists)
        sim.state()
        with measured(sim, "backing up"), backup.open("wb") as file:
            shutil.copyfileobj(ask(sim, "backup"), file)
    print(f"{count} games make {backup.stat().st_size / 2**20:.0f} MiB")

    with Sim(folder / "new") as sim:
        sim.state()
        headers = {"Content-Type": CONTENT_TYPE, "Content-Length": backup.stat().st_size}
        with measured(sim, "restoring"), backup.open("rb") as file:
            assert json.load(ask(sim, "restore", file, headers))["games"] == count
        eventually((folder / "new" / SNAPSHOT_NAME).exists)
        game = json.dumps({"started": sim.get("games/1")["started"]})
        with measured(sim, "deleting the first game"):
            ask(sim, "games/1/delete", game, {"Content-Type": "application/json"})
        assert sim.get("games")["total"] == count - 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args().games)

"""Leaving a report in the state folder when the loop raises, or hangs until the watchdog bites."""

import logging
import os
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Final

from troubleboard.daemon.daemon import Daemon
from troubleboard.files import save
from troubleboard.store.folder import CRASH_REPORT_NAME

# The last is written again and again, so a crash at every start does not push the first one out.
MOST_REPORTS: Final = 9

_log = logging.getLogger(__name__)


@contextmanager
def crashes_reported(daemon: Callable[[], Daemon], folder: Path) -> Iterator[None]:
    """Leave a report if the loop's thread crashes in the block, and let the crash go on."""

    def on_abort(number: int, frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)
        stack = "".join(traceback.format_stack(frame))
        _leave_report(daemon(), folder, f"It was aborted here:\n{stack}")
        os.abort()

    before = signal.signal(signal.SIGABRT, on_abort)
    try:
        yield
    except Exception:
        _leave_report(daemon(), folder, traceback.format_exc())
        raise
    finally:
        signal.signal(signal.SIGABRT, before)


def _leave_report(daemon: Daemon, folder: Path, cause: str) -> None:
    from troubleboard.api.report import write_report

    paths = [folder / CRASH_REPORT_NAME.format(number) for number in range(1, MOST_REPORTS + 1)]
    comments = "".join(f"# {line[:200]}\n" for line in cause.splitlines())
    try:
        report = write_report(daemon.recorder.recording(daemon.now), daemon.table.view)
        path = next((path for path in paths if not path.exists()), paths[-1])
        save(path, f"{comments}{report}".encode(errors="backslashreplace"))
    except Exception as error:
        _log.error("troubleboard has crashed, and cannot leave a report: %r", error)
    else:
        _log.error("troubleboard has crashed. What it saw is in %s", path)

"""A real process with a fault planted in one command."""

import signal
import sys
from contextlib import suppress

import pytest

from support.fake_pi_system import trouble
from support.process import Sim, eventually
from troubleboard.host.crashes import MOST_REPORTS, crashes_reported
from troubleboard.sim.script.replay import Replay
from troubleboard.table.commands import Ignore

pytestmark = pytest.mark.posix

# It stands in for `python`, and so is given `-m troubleboard` first.
PLANTED = """#!{python}
import pathlib, resource, sys, time
from troubleboard.cli import main
from troubleboard.table.commands import Ignore

def fail(*_):
    pathlib.Path(__file__).with_name("reached").touch()
    {failure}

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
Ignore.carry_out = fail
main(sys.argv[3:])
"""


def crashed(folder, failure, number=None):
    program = folder / "planted"
    program.write_text(PLANTED.format(python=sys.executable, failure=failure))
    program.chmod(0o755)
    with Sim(folder, "--script", folder / "script.txt", python=program) as sim:
        eventually((folder / "reached").exists)
        if number:
            sim.process.send_signal(number)
        return sim.process.wait(30), (folder / "crash-1.txt").read_text()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "script.txt").write_text("position red=T5,H blue=T8,H turn=red\npop 3\nignore T1")
    return tmp_path


def test_an_exception_leaves_a_report_that_shows_it_again(folder, monkeypatch):
    status, report = crashed(folder, "raise ValueError('planted')")
    assert status == 1
    assert "# ValueError: planted" in report
    Replay().play(f"{report}expect die=3 faults=T1")

    monkeypatch.setattr(Ignore, "carry_out", lambda *_: int("planted"))
    with pytest.raises(ValueError, match="planted"):
        trouble("replay", folder / "crash-1.txt")


def test_so_does_a_hang_that_the_watchdog_ends(folder):
    status, report = crashed(folder, "time.sleep(60)", signal.SIGABRT)
    assert status == -signal.SIGABRT
    assert "time.sleep(60)" in report
    assert Replay().play(report)["die"] == 3


def test_a_crash_at_every_start_keeps_the_first_report_and_the_last(tmp_path):
    daemon = Replay().stage.daemon
    for number in range(20):
        with suppress(KeyError), crashes_reported(lambda: daemon, tmp_path):
            raise KeyError(number)
    first, *_, last = reports = sorted(tmp_path.iterdir())
    assert len(reports) == MOST_REPORTS
    assert "KeyError: 0" in first.read_text()
    assert "KeyError: 19" in last.read_text()
    assert "matched" in trouble("replay", last).stderr

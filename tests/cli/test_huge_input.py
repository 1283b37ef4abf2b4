"""Whatever reads a file refuses an endless or a huge one, in one line."""

import errno
import io
import re

import pytest
from click.testing import CliRunner

from support.page import report_of
from troubleboard.build import this_build
from troubleboard.cli import main
from troubleboard.sim.script.replay import Replay

SIM = ["sim", "--no-browser", "--port", "0"]


class Endless(io.RawIOBase):
    def __init__(self, start, repeated):
        self._waiting, self._repeated, self._given = start, repeated, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        size = len(buffer)
        self._given += size
        assert self._given < 20 * 2**20, "it is never refused"
        self._waiting += self._repeated * (1 + (size - len(self._waiting)) // len(self._repeated))
        buffer[:], self._waiting = self._waiting[:size], self._waiting[size:]
        return size


def refusal(arguments, stream=None):
    stdin = stream and io.BufferedReader(stream)
    result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 2, result.stderr
    (message,) = result.stderr.splitlines()
    return message


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ([*SIM, "--script"], "1000000 characters"),
        ([*SIM, "--config"], "64 KiB"),
        (["replay"], "1000000 characters"),
        (["moves"], "4096 characters"),
    ],
)
def test_a_huge_file_of_zeros(tmp_path, arguments, limit):
    with (tmp_path / "zeros").open("wb") as file:
        file.truncate(64 * 2**20)
    assert f"is over {limit}" in refusal([*arguments, file.name])


def test_a_script_of_too_many_bytes_is_not_even_parsed(tmp_path):
    script = tmp_path / "script.txt"
    script.write_bytes(b"jump\n" + (b"#" * 4000 + b"\n") * 4200)
    assert f"{script} is over 16 MiB" in refusal([*SIM, "--script", str(script)])


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_script_of_too_many_lines_is_not_even_parsed(tmp_path, ending):
    script = tmp_path / "script.txt"
    script.write_bytes(b"jump" + ending + (b"show" + ending) * 200_000)
    assert f"{script} is over 200,000 lines" in refusal([*SIM, "--script", str(script)])


@pytest.mark.parametrize(
    ("line", "limit"),
    [(b"event {}\n", "200,000 lines"), (b'event "%b"\n' % (b"x" * 9000), "16 MiB")],
    ids=["short lines", "long lines"],
)
def test_a_recording_that_never_ends(line, limit):
    start = f"recording\nbuild {this_build()}\n".encode()
    assert f"is over {limit}" in refusal(["replay", "-"], Endless(start, line))


def test_a_replay_holds_nothing_else_and_so_may_be_of_any_length():
    script = (b"#" * 4000 + b"\n") * 5000 + b"expect alarms=0"
    assert CliRunner().invoke(main, ["replay", "-"], input=script).exit_code == 0


def test_the_report_of_a_very_long_game_loads():
    table = Replay()
    table.play("position red=H,H,H,H blue=H,H,H,H turn=red\n" + "pop 1\nwait 3s\n" * 2)
    table.play("powercut\npoweron")
    rolls = [f'event {{"event":"rolled","colour":"{each}","die":1}}\n' for each in ("red", "blue")]
    report = re.sub("^(?=table )", "".join(rolls) * 10_000, report_of(table), flags=re.M)
    assert report.count("\n") > 20_000
    result = CliRunner().invoke(main, ["replay", "-"], input=report)
    assert (result.exit_code, result.stderr) == (0, "The replay matched the report.\n")


@pytest.mark.parametrize("command", ["replay", "moves"])
def test_a_file_that_fails_as_it_is_read(command):
    class Failing(Endless):
        def readinto(self, buffer):
            raise OSError(errno.EIO, "Input/output error")

    assert "Input/output error" in refusal([command, "-"], Failing(b"", b""))

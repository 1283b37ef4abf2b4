"""Mangled input may be refused, in one line, and may do nothing else."""

import logging
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from support.page import report_of
from troubleboard.config.file import with_file
from troubleboard.config.settings import Config
from troubleboard.errors import InputError
from troubleboard.files import LongLineError
from troubleboard.rules import legal_moves
from troubleboard.rules.notation import parse_roll
from troubleboard.sim.script.parsing import LONGEST_JSON_LINE, parse_script
from troubleboard.sim.script.replay import Replay

ROOT = Path(__file__).parents[2]
ODDITIES = [
    *(bytes([byte]) for byte in b"\0\t\n\r =,#-.0169[]{}\"'\\\xff"),
    *(word.encode() for word in ("²", "٣", "İ", "ß", "\u2028", "1e999", "nan", "9" * 5000, "null")),
]


REPORTED = """
set computers.blue=normal lights.hints=coach
position red=T15,T5,H,H blue=T8,T20,H,H turn=red
ignore T1
pop 3
lift T8
place BH3
lift T5
place T8
wait 1s
powercut
poweron
die 2
wait 4s
"""


def mangled(random, samples):
    data = bytearray(random.choice(samples))
    for _ in range(random.randint(1, 3)):
        at, other = random.randint(0, len(data)), random.choice(samples)
        start = random.randrange(len(other))
        patch = random.choice([b"", random.choice(ODDITIES), other[start : start + 12]])
        data[at : at + random.choice([0, 1, 1, 2, 8])] = patch
    return bytes(data)


def fuzz(samples, read, tries):
    random, refused = Random(0), 0
    for _ in range(tries):
        data = mangled(random, samples)
        try:
            read(data)
        except InputError as error:
            refused += 1
            assert len(str(error).splitlines()) == 1, data  # noqa: PT017
            assert len(str(error)) < 1000, data  # noqa: PT017
    assert 0 < refused < tries


def test_positions(thorough):
    samples = [
        b"red=T5,F4,H,H blue=T8,H,H,H turn=red die=3",
        b"green=T6,F1,F2,H yellow=T20,T21,H,H turn=green die=6 overshoot=bounce enter_on=1,6",
        b"red=T4 green=T7 blue=H yellow=F2 turn=red sixes=2 misses=1 die=3 pegs=1 partners=yes",
        b"red=T4,H green=T7,H turn=red die=3 safe_start=yes tries=3 three_sixes=pass",
    ]
    tries = 500_000 if thorough else 5000
    fuzz(samples, lambda data: legal_moves(*parse_roll(data.decode(errors="replace"))), tries)


def test_scripts(thorough, caplog):
    caplog.set_level(logging.CRITICAL, "troubleboard")
    table = Replay()
    samples = [
        line.encode()
        for path in sorted((ROOT / "tests/scenarios").glob("*.txt"))
        for line in path.read_text().splitlines()
        if line and line[0] != "#"
    ]
    samples += [b"set brightness=0.3 times.settle=0 gamma=2", b"set names.red=Ana"] * 30

    def play(data):
        try:
            table.perform(parse_script(b"pace 150ms\nheal T12\nheal BH1\n" + data))
        except AssertionError as error:
            assert ": expected " in str(error), data  # noqa: PT017
        table.stage.state()

    fuzz(samples, play, 50_000 if thorough else 1500)


def test_reports(thorough, caplog):
    caplog.set_level(logging.CRITICAL, "troubleboard")

    def play(data):
        table = Replay()
        with suppress(AssertionError):
            table.perform(parse_script(data + b"\nwait 1s\npop"))
        table.stage.state()

    table = Replay()
    table.play(REPORTED)
    fuzz([report_of(table).encode()], play, 20_000 if thorough else 300)


def test_configurations(thorough, tmp_path):
    (example,) = ROOT.glob("systemd/*.toml")
    uncommented = b"\n".join(
        line.removeprefix(b"#") for line in example.read_bytes().splitlines() if line[:2] != b"# "
    )
    path = tmp_path / "config.toml"

    def read(data):
        path.write_bytes(data)
        with_file(Config(), path)

    fuzz([uncommented], read, 30_000 if thorough else 400)


@pytest.mark.parametrize("start", [b"lift ", b"recording\nevent "])
def test_a_line_past_the_limit_is_refused(start):
    with pytest.raises(LongLineError, match=r"line [12]: it is over \d+ characters"):
        parse_script(start + b"x" * LONGEST_JSON_LINE)

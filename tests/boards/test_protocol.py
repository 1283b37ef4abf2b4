"""The host's parsers, on the documented lines and on rubbish."""

import re
import tracemalloc
from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from troubleboard.boards.board import Scan
from troubleboard.boards.pico.link import Line, LineReader, Link

DOC = Path(__file__).parents[2] / "docs/pico.md"
PING = Line("ping", "0badcafe", 7)


def greeted():
    link = Link(2, 3, "GRB")
    [hello] = LineReader().read(link.due())
    return link, hello.session


def snapshot(session, sequence, count=0, lengths="-", chain="abcd"):
    return Line("scan", session, sequence, f"{chain} - {count} {lengths} 1 1 250").encode()


def test_the_documented_exchange_is_what_the_host_says_and_understands(monkeypatch):
    exchange = re.findall(r"^([<>]) (.*)$", DOC.read_text(encoding="utf-8"), re.M)
    monkeypatch.setattr("secrets.token_hex", lambda _: exchange[0][1].split()[1])
    link = Link(9, 2, "GRB")
    link.show([(255, 0, 0), (0, 0, 64)])
    scans = []
    for way, text in exchange:
        line = f"\n{text}\n".encode()
        if way == ">":
            assert line == (link.farewell() if text.startswith("bye") else link.due())
        else:
            assert len(LineReader().read(line)) == 1
            scans.append(link.scan(line, 0))
    assert scans[-1] == Scan(bytes.fromhex("fffffffefffffffeff"), (86,), None)


def test_no_single_damaged_byte_passes_or_spoils_the_next_line():
    sound = snapshot("0badcafe", 1, 1, "80")
    [original] = LineReader().read(sound)
    for at in range(len(sound)):
        damages = [b"", *(bytes([sound[at] ^ 1 << bit]) for bit in range(8))]
        damages += [bytes([extra, sound[at]]) for extra in b"\0\n\r 0a\xff"]
        for damage in damages:
            lines = LineReader().read(sound[:at] + damage + sound[at + 1 :] + PING.encode())
            assert lines in ([PING], [original, PING])


@given(st.binary(max_size=600), st.integers(1, 40))
def test_a_line_is_found_after_any_noise_however_it_is_cut(noise, size):
    reader, data = LineReader(), noise + PING.encode()
    lines = [line for at in range(0, len(data), size) for line in reader.read(data[at : at + size])]
    assert lines == [PING]


def test_rubbish_with_a_right_checksum_raises_nothing():
    random = Random(1)
    odd = ["", "-", "-1", "abc", "1,,2", "9" * 30, "1,2,3,4,5", "0x10", "1_0", "65536", "~"]
    believed = 0
    for _ in range(300):
        link, session = greeted()
        link.show([(1, 2, 3)] * 3)
        for sequence in range(1, 20):
            words = ["abcd", "20", str(sequence), "80,90", "2", "2", "250"]
            words[random.randrange(7)] = random.choice(odd)
            verb = random.choice(["scan"] * 8 + ["pico", "hello", "gone"])
            scan = link.scan(Line(verb, session, sequence, " ".join(words)).encode(), sequence)
            link.due()
            assert scan.chain in (None, b"\xab\xcd")
            assert set(scan.presses) <= {80, 90, 65536}
            believed += scan.chain is not None
    assert believed


def test_endless_noise_takes_bounded_memory():
    link, _ = greeted()
    noises = [b"x" * 4096, Random(2).randbytes(4096), snapshot("0badcafe", 1) * 80]
    tracemalloc.start()
    try:
        for noise in noises:
            for now in range(100):
                assert link.scan(noise, now) == Scan(None)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100_000


def test_repeated_and_overtaken_snapshots_change_nothing():
    link, session = greeted()
    first, second = snapshot(session, 1, 1, "80", "0000"), snapshot(session, 2, 2, "80,90")
    assert link.scan(second + first + second, 10) == Scan(b"\xab\xcd", (80, 90))
    assert link.scan(first + snapshot(session, 3, 2, "80,90"), 20) == Scan(b"\xab\xcd")


def test_sequence_numbers_wrap():
    link, session = greeted()
    for count, sequence in enumerate((30_000, 60_000, 65_535, 0, 1), start=1):
        assert link.scan(snapshot(session, sequence, count, "80"), 10).presses == (80,)


def test_later_firmware_may_add_fields():
    link, session = greeted()
    line = Line("scan", session, 1, "abcd - 0 - 1 1 250 more 1").encode()
    assert link.scan(line, 10).chain == b"\xab\xcd"

"""The firmware by itself, spoken to line by line."""

import os
from base64 import b64encode
from binascii import crc32
from contextlib import suppress
from random import Random

import pytest

from support.fake_pico import MICROPYTHON, SERIAL_NUMBER, FakePico
from support.pico_bench import pico_bench, presses
from troubleboard.boards.pico.link import Line, LineReader
from troubleboard.config.settings import Look
from troubleboard.layout.wiring import REFERENCE
from troubleboard.lights.frame import current_ma

pytestmark = pytest.mark.posix

SESSION = "0badcafe"
HELLO = "1 9 127 GRB"


class Terminal:
    def __init__(self, pico):
        self.pico, self._sent, self._reader = pico, 0, LineReader()
        self._port = os.open(pico.device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)

    def say(self, verb, fields="", session=SESSION):
        self._sent += 1
        self.pico.inject(to_pico=Line(verb, session, self._sent, fields).encode())

    def show(self, levels):
        self.say("frame", b64encode(levels).decode())
        self.hear(10)

    def hear(self, duration):
        self.pico.advance(duration)
        lines = []
        with suppress(BlockingIOError):
            while data := os.read(self._port, 65536):
                lines += self._reader.read(data)
        return lines

    def close(self):
        os.close(self._port)


@pytest.fixture
def pico(tmp_path):
    with FakePico(tmp_path, virtual=True) as pico:
        yield pico


@pytest.fixture
def terminal(pico):
    terminal = Terminal(pico)
    yield terminal
    terminal.close()


def lit(pico):
    return [(index, pixel) for index, pixel in enumerate(pico.chips.strip()) if any(pixel)]


def test_it_greets_then_scans_at_250_hertz_with_a_heartbeat(pico, terminal):
    assert terminal.hear(100) == []
    terminal.say("hello", HELLO)
    greeting, first = terminal.hear(10)
    assert greeting == Line("pico", SESSION, 0, f"1 32 256 {SERIAL_NUMBER}")
    assert first == Line("scan", SESSION, 1, "fffefffffffefffeff - 0 - 1 1 0")
    scans = pico.scans
    assert [line.sequence for line in terminal.hear(800)] == list(range(2, 22))
    assert pico.scans - scans == 200


def test_a_change_is_sent_at_the_next_scan(pico, terminal):
    terminal.say("hello", HELLO)
    terminal.hear(10)
    pico.chips.stand(["T9"])
    [line] = terminal.hear(4)
    assert REFERENCE.read(bytes.fromhex(line.fields.split()[0])) == {"T9"}


@pytest.mark.parametrize(
    "hello",
    ["2", "2 9 127 GRB", "1 0 127 GRB", "1 33 127 GRB", "1 9 257 GRB", "1 9 -1 GRB", "1 9 6 B"],
)
def test_a_hello_that_it_cannot_serve_gets_only_the_greeting(pico, terminal, hello):
    terminal.say("hello", hello)
    assert [line.verb for line in terminal.hear(100)] == ["pico"]
    assert not pico.watchdog


def test_it_caps_the_current_and_keeps_the_hue(pico, terminal):
    terminal.say("hello", HELLO)
    terminal.show(bytes([128, 255, 0]) * 127)
    assert 880 <= current_ma(pico.chips.strip()) <= 900
    assert set(pico.chips.strip()) == {(51, 25, 0)}


def test_a_frame_within_the_default_budget_is_left_alone(pico, terminal):
    brightest = (Look().budget_ma - 127) * 255 // 20
    levels = (bytes([255] * (brightest // 255)) + bytes([brightest % 255])).ljust(381, b"\0")
    terminal.say("hello", HELLO)
    terminal.show(levels)
    assert sum(map(sum, pico.chips.strip())) == brightest


def test_stale_damaged_foreign_and_misshapen_frames_are_not_shown(pico, terminal):
    terminal.say("hello", HELLO)
    terminal.show(b"\1" * 381)
    bright = b64encode(b"\2" * 381).decode()
    pico.inject(to_pico=Line("frame", SESSION, 1, bright).encode())
    pico.inject(to_pico=Line("frame", SESSION, 9, bright).encode().replace(b"Ag", b"Aw", 1))
    terminal.say("frame", bright, session="00000000")
    terminal.show(b"\2" * 378)
    assert set(pico.chips.strip()) == {(1, 1, 1)}


def test_a_shorter_strip_leaves_no_light_behind(pico, terminal):
    terminal.say("hello", HELLO)
    terminal.show(b"\1" * 381)
    terminal.say("hello", "1 9 0 GRB", session="00000001")
    terminal.hear(10)
    assert lit(pico) == []
    pico.advance(4000)
    assert not pico.is_at_prompt


def test_an_amber_light_walks_the_pips_while_there_is_no_host(pico, terminal):
    def walk():
        return [pico.advance(500) or lit(pico) for _ in range(8)]

    amber_walk = [[(step % 7, (40, 14, 0))] for step in range(8)]
    pico.advance(100)
    assert walk() == amber_walk
    terminal.say("hello", HELLO)
    terminal.hear(10)
    assert lit(pico) == []
    terminal.show(b"\1" * 381)
    assert terminal.hear(2600)[-1].verb == "gone"
    assert len(lit(pico)) == 127
    assert walk() == amber_walk
    assert pico.boots == 1


def test_the_watchdog_ends_a_hang(tmp_path):
    with pico_bench(tmp_path) as bench:
        bench.pico.is_hung = True
        scans = bench.press(then=2400)
        assert bench.pico.boots == 2
        assert (scans[30].chain, presses(scans)) == (None, [])
        assert scans[-1].chain


def test_ctrl_c_reaches_the_prompt_with_no_watchdog_running(pico, terminal):
    terminal.say("hello", HELLO)
    pico.inject(to_pico=b"\r\x03\x03")
    assert terminal.hear(900)[-1].verb == "scan"
    terminal.hear(200)
    pico.inject(to_pico=b"noise\x03")
    terminal.hear(10)
    assert (pico.boots, pico.watchdog) == (1, 2000)
    pico.inject(to_pico=b"\r\x03")
    pico.advance(600)
    assert (pico.boots, pico.watchdog, pico.is_at_prompt) == (2, 0, False)
    pico.inject(to_pico=b"\r\x03")
    pico.advance(10)
    assert pico.is_at_prompt
    assert lit(pico) == []


def rubbish(random, sequence):
    """Noise, or a line that is wrong in one or two words under a right checksum."""
    if random.random() < 0.1:
        noise = random.choice([random.randbytes(300), b"x" * 2000, b" " * 1400])
        return noise.replace(b"\x03", b"")
    fields = random.choice([HELLO, "1 32 256 RGBW", b64encode(random.randbytes(381)).decode()])
    verb = random.choice(["frame", "hello", "hello", "ping", "bye"])
    session = random.choice([SESSION, SESSION, "00000001"])
    words = f"{verb} {session} {sequence} {fields}".encode().split()
    odd = [b"", b"-1", b"9" * 1300, b"\xff\xfe" * 4, b"=", b"A", b" " * 1300, b"1e9", b"{}", b"\0"]
    for _ in range(random.randrange(3)):
        words[random.randrange(len(words))] = random.choice(odd)
    body = b" ".join(words[: random.choice([1, 2, 3, 4, 9, 9, 9, 9])])
    return b"\n%s %08x\n" % (body, crc32(body))


def test_rubbish_neither_crashes_it_nor_fills_its_heap(pico, terminal, thorough):
    random = Random(3)

    def heap_in_a_new_session(session):
        terminal.say("hello", HELLO, session)
        assert terminal.hear(100)[-1][:2] == ("scan", session)
        return pico.heap_in_use()

    before = heap_in_a_new_session("aaaaaaaa")
    for sequence in range(30_000 if thorough else 400):
        pico.inject(to_pico=rubbish(random, sequence))
        terminal.hear(4)
        assert (pico.crashes, pico.boots) == ([], 1)
        assert current_ma(pico.chips.strip()) <= 900
    assert heap_in_a_new_session("bbbbbbbb") <= before + 4000
    assert bool(before) == bool(MICROPYTHON)


def test_a_line_of_many_words_needs_no_large_block_of_memory(tmp_path):
    with pico_bench(tmp_path, heap="64K") as bench:
        for _ in range(5):
            bench.pico.inject(to_pico=Line("ping", SESSION, 1, "a " * 700).encode())
            assert all(scan.chain for scan in bench.scans(20))

"""The serial board on a bad day, with the real firmware at the other end."""

import errno
import logging
import os
import threading
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial

from support.fake_pico import FakePico, raw_pty
from support.pico_bench import PicoBench, losing, pico_bench, presses
from troubleboard.boards.board import BoardError
from troubleboard.boards.opening import open_board
from troubleboard.boards.pico import board as pico_module
from troubleboard.boards.pico import port as pico_port
from troubleboard.boards.pico.board import diagnose
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.host.runner import Runner
from troubleboard.layout.wiring import REFERENCE, UNUSED, Wiring
from troubleboard.store.store import Store

pytestmark = pytest.mark.posix

ANY_PICO = BoardSettings(kind="pico")
FRAME = [(9, 8, 7)] * 127


@pytest.fixture(autouse=True)
def ports(monkeypatch):
    listed = []
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: listed)
    return listed


@pytest.fixture
def bench(tmp_path):
    with pico_bench(tmp_path) as bench:
        yield bench


def usb_port(device, vid=0x2E8A, number="aa"):
    return SimpleNamespace(device=device, vid=vid, pid=5, serial_number=number)


def time_to_answer(bench):
    scans = bench.scans(600)
    assert presses(scans) == []
    assert scans[-1].chain
    return 10 * [scan.chain for scan in scans].count(None)


def warnings(caplog):
    return [record.message for record in caplog.records if record.levelno >= logging.WARNING]


def test_an_absent_pico_is_waited_for_and_found_by_its_usb_id(tmp_path, ports, caplog):
    ports.append(usb_port(str(tmp_path / "modem"), vid=0x1234))
    with FakePico(tmp_path, virtual=True, plugged=False) as pico:
        bench = PicoBench(pico, settings=ANY_PICO)
        with closing(bench.board):
            bench.board.show(FRAME)
            assert {scan.chain for scan in bench.scans(3000)} == {None}
            [warning] = warnings(caplog)
            assert "no Pico is connected: plug it in" in warning
            pico.plug_in()
            ports += pico.comports()
            assert time_to_answer(bench) <= 300
            assert pico.chips.strip() == FRAME


def test_a_named_pico_is_found_again_under_another_name_among_others(bench, monkeypatch, tmp_path):
    bench.pico.pull_out()
    stranger = usb_port(str(tmp_path / "stranger"))
    monkeypatch.setattr(
        "serial.tools.list_ports.comports", lambda: [stranger, *bench.pico.comports()]
    )
    assert {scan.chain for scan in bench.press(then=500)} == {None}
    assert "there is no Pico at" in bench.board.problem.cause
    bench.pico.plug_in("ttyOther")
    assert time_to_answer(bench) <= 300
    assert len(presses(bench.press())) == 1


@pytest.mark.parametrize("keep_port", [False, True])
def test_a_reset_neither_repeats_a_press_nor_finishes_one(bench, keep_port):
    bench.board.show(FRAME)
    assert len(presses(bench.press() + bench.press())) == 2
    bench.chips.press()
    assert bench.scans(100)[-1].held
    bench.pico.reset(keep_port)
    assert time_to_answer(bench) <= 300
    bench.chips.release()
    assert {(scan.presses, scan.held) for scan in bench.scans(100)} == {((), None)}
    assert bench.chips.strip() == FRAME
    assert len(presses(bench.press())) == 1


@pytest.mark.parametrize(("away", "clock_runs"), [(600, True), (4000, True), (4000, False)])
def test_a_press_made_while_the_host_was_away_is_no_pop(bench, away, clock_runs):
    """A sleeping laptop's monotonic clock stands still."""
    left_at = bench.now
    bench.chips.press()
    bench.advance(80)
    bench.chips.release()
    bench.advance(away)
    lost = 0 if clock_runs else bench.now - left_at
    scans = []
    for _ in range(30):
        bench.advance(10)
        scans.append(bench.board.scan(bench.now - lost))
    assert presses(scans) == []
    assert scans[-1].chain


def test_presses_made_while_the_host_stumbled_all_arrive(bench):
    for length in (60, 120):
        bench.chips.press()
        bench.advance(length)
        bench.chips.release()
        bench.advance(60)
    assert [round(length / 60) for length in presses(bench.scans(50))] == [1, 2]


def test_lines_that_were_held_up_are_not_believed(bench):
    held_up = []
    bench.pico.to_host = lambda data: held_up.append(data) or b""
    scans = bench.press(then=300)
    assert {scan.chain for scan in scans[20:]} == {None}
    bench.pico.to_host = lambda data: data
    bench.pico.inject(to_host=b"".join(held_up))
    assert time_to_answer(bench) <= 220


def test_a_lost_snapshot_costs_one_heartbeat(bench):
    def delay_of_a_pop(lost):
        bench.chips.press()
        bench.scans(80)
        bench.chips.release()
        bench.scans(10)
        bench.pico.to_host = losing(b"scan", lost)
        scans = bench.scans(300)
        assert len(presses(scans)) == 1
        assert all(scan.chain for scan in scans)
        return 10 * [bool(scan.presses) for scan in scans].index(True)

    prompt = delay_of_a_pop(lost=0)
    assert prompt < delay_of_a_pop(lost=2) <= prompt + 2 * 40 + 10


def test_a_lost_frame_is_sent_again(bench):
    bench.pico.to_pico = lose = losing(b"frame")
    bench.board.show(FRAME)
    bench.scans(60)
    assert lose.left == 0
    assert bench.chips.strip() == FRAME


def test_lost_lines_never_stretch_a_press_into_a_hold(bench):
    bench.chips.press()
    scans = bench.scans(2940)
    bench.pico.to_host = losing(b"scan", 4)
    bench.chips.release()
    scans += bench.scans(300)
    [length] = presses(scans)
    held = [scan.held for scan in scans if scan.held is not None]
    assert all(earlier <= later for earlier, later in pairwise(held))
    assert held[-1] <= length < 3000


def test_a_stalled_port_blocks_neither_scans_nor_closing(monkeypatch):
    master, slave = raw_pty()
    is_stuck, is_released = threading.Event(), threading.Event()

    class Stalled(serial.Serial):
        def write(self, data):
            is_stuck.set()
            is_released.wait()

    monkeypatch.setattr(pico_port, "Serial", Stalled)
    monkeypatch.setattr(pico_module, "_CLOSE_SECONDS", 0.01)
    board = open_board(BoardSettings(kind="pico", device=os.ttyname(slave)), REFERENCE)
    board.scan(0)
    assert board._port.wait(30)
    board.scan(10)
    assert is_stuck.wait(30)
    for now in range(20, 20_000, 10):
        board.show(FRAME)
        assert board.scan(now).chain is None
    assert board._port._jobs.qsize() <= 8
    board.close()
    is_released.set()
    board._port._thread.join(30)
    os.close(master)
    os.close(slave)


def test_a_port_that_takes_no_more_is_opened_afresh(bench):
    import termios

    stalled = bench.board._port._serial
    stalled.write_timeout = 0.01
    termios.tcflow(stalled.fd, termios.TCOOFF)
    bench.scans(60)
    assert not stalled.is_open
    termios.tcflow(bench.pico._usb[1], termios.TCOON)
    assert time_to_answer(bench) <= 300


def test_a_slow_pico_is_reported_once(tmp_path, caplog):
    with pico_bench(tmp_path) as bench:
        bench.scans(1100)
        assert warnings(caplog) == []
        loop = bench.pico.files / "troublepico/loop.py"
        loop.write_text(loop.read_text().replace("_SCAN_MS = 4", "_SCAN_MS = 8"))
        bench.pico.reset(keep_port=True)
        bench.scans(2500)
    assert warnings(caplog) == ["The Pico scans only 125 times a second"]


@pytest.mark.parametrize(("sensors", "lights"), [(257, 67), (72, 257)])
def test_a_wiring_beyond_the_bounds_is_refused(sensors, lights):
    with pytest.raises(BoardError, match="up to 256 sensor bits and drives up to 256 lights"):
        open_board(ANY_PICO, Wiring((UNUSED,) * sensors, (UNUSED,) * lights))


def test_diagnose_passes_a_good_pico_and_lets_it_go(tmp_path, ports):
    with FakePico(tmp_path) as pico:
        ports += pico.comports()
        assert [diagnose(ANY_PICO), diagnose(pico.settings)] == [None, None]


def test_diagnose_names_a_missing_or_doubtful_port(tmp_path, ports):
    def of(name):
        return str(diagnose(BoardSettings(kind="pico", device=str(tmp_path / name))))

    (tmp_path / "notes").write_text("mine")
    assert "there is no Pico at" in of("nothing")
    assert "does not open as a serial port" in of("notes")
    assert "(Is a directory)" in of(".")
    assert (tmp_path / "notes").read_text() == "mine"
    assert "no Pico is connected: plug it in" in str(diagnose(ANY_PICO))
    ports += [usb_port("one"), usb_port("two")]
    assert (
        str(diagnose(ANY_PICO)) == "several Picos are connected (one, two): name one with --device"
    )


def test_the_port_is_held_exclusively(bench):
    assert "is in use: stop the program" in str(diagnose(bench.pico.settings))
    assert all(scan.chain for scan in bench.scans(100))


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ((errno.EACCES, "could not open port"), "usermod -aG dialout"),
        (("could not open port 'COM3': PermissionError(13, 'Access is denied.')",), "is in use"),
        (("could not open port 'COM3': FileNotFoundError(2, 'Not found')",), "plug it in"),
    ],
)
def test_diagnose_explains_refusals_that_root_on_linux_never_meets(monkeypatch, arguments, remedy):
    def refuse(*_, **__):
        raise serial.SerialException(*arguments)

    monkeypatch.setattr(pico_port, "Serial", refuse)
    assert remedy in str(diagnose(BoardSettings(kind="pico", device="COM3")))


@pytest.mark.parametrize(
    ("backlog_seconds", "mode_from_udev", "is_in_group", "words"),
    [
        (0, 0o660, True, "None"),
        (0, 0o660, False, "usermod -aG dialout"),
        (0, 0o600, True, "only root"),
        (60, 0o660, True, "None"),
        (600, 0o660, True, "only root"),
    ],
)
def test_a_new_port_is_left_to_udev_before_anybody_is_blamed(
    tmp_path, monkeypatch, backlog_seconds, mode_from_udev, is_in_group, words
):
    def may_use(device, *_):
        return is_in_group and bool(Path(device).stat().st_mode & 0o060)

    def open_as_a_user(device, *arguments, **options):
        if not may_use(device):
            raise serial.SerialException(errno.EACCES, "could not open port")
        return serial.Serial(device, *arguments, **options)

    def let_udev_work(seconds):
        clock.now += seconds
        if clock.now > backlog_seconds + 2:
            Path(pico.device).chmod(mode_from_udev)
            queue.unlink(missing_ok=True)

    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now, sleep=let_udev_work)
    queue = tmp_path / "queue"
    if backlog_seconds:
        queue.touch()
    monkeypatch.setattr(pico_port, "Serial", open_as_a_user)
    monkeypatch.setattr(pico_port, "time", clock, raising=False)
    monkeypatch.setattr(pico_port, "_UDEV_IS_BUSY", queue, raising=False)
    monkeypatch.setattr("os.access", may_use)
    with FakePico(tmp_path) as pico:
        Path(pico.device).chmod(0o600)
        assert words in str(diagnose(pico.settings))


def test_a_port_that_udev_opens_just_after_it_refused_is_tried_again(tmp_path, monkeypatch):
    def refuse_once(*arguments, **options):
        if refusals:
            raise refusals.pop()
        return serial.Serial(*arguments, **options)

    refusals = [serial.SerialException(errno.EACCES, "could not open port")]
    monkeypatch.setattr(pico_port, "Serial", refuse_once)
    with FakePico(tmp_path) as pico:
        assert diagnose(pico.settings) is None
    assert not refusals


def test_diagnose_knows_a_pico_with_no_firmware(tmp_path, monkeypatch):
    monkeypatch.setattr(pico_module, "_ANSWER_MS", 500)
    with FakePico(tmp_path, flashed=False) as pico:
        problem = str(diagnose(pico.settings))
    assert "does not answer as the troubleboard firmware: run `trouble flash`" in problem


def test_diagnose_knows_another_version(tmp_path):
    with FakePico(tmp_path, plugged=False) as pico:
        link = pico.files / "troublepico/link.py"
        link.write_text(link.read_text().replace("VERSION = 1", "VERSION = 2"))
        pico.plug_in()
        assert str(diagnose(pico.settings)).endswith(
            "speaks protocol 2, and this troubleboard speaks 1: run `trouble flash`"
        )


def test_the_voice_tells_another_version_from_a_pulled_cable(tmp_path):
    with FakePico(tmp_path, virtual=True, plugged=False) as pico:
        link = pico.files / "troublepico/link.py"
        link.write_text(link.read_text().replace("VERSION = 1", "VERSION = 2"))
        bench = PicoBench(pico)
        runner = Runner(lambda: (bench.board, Store(None), Config()), lambda: bench.now)

        def said_after_a_while():
            for _ in range(200):
                bench.advance(10)
                runner.step(bench.now)
            return runner.page.state()["said"]

        with closing(bench.board), closing(runner):
            assert said_after_a_while().endswith("check my cable.")
            pico.plug_in()
            assert said_after_a_while().endswith("update my firmware.")

"""MCP23017s and a reed matrix, under their real libraries."""

import sys
from dataclasses import replace
from random import Random

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pi_system import builder_at, hurried, pi_system, trouble
from troubleboard.boards.gpio.pi import open_pi_board
from troubleboard.boards.sensors import matrix
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.calibration import calibrated_wiring
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.layout.wiring import REFERENCE, UNUSED, Wiring
from troubleboard.rules import HOLES
from troubleboard.service.rehearsal import shuffled_wiring
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.script.replay import Replay

MCP, MATRIX = BoardSettings(sensor_kind="mcp23017"), BoardSettings(sensor_kind="matrix")
each_kind = pytest.mark.parametrize("settings", [MCP, MATRIX], ids=["mcp23017", "matrix"])
GAME = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
UNSIGNED = Wiring((*HOLES, *[UNUSED] * 4), REFERENCE.lights)


def opened(settings, wiring=REFERENCE):
    emulated = EmulatedBoard(lambda: 0, wiring, settings)
    return emulated, emulated.open()


def pictures():
    random = Random(18)
    crowds = [set(random.sample(HOLES, random.randrange(61))) for _ in range(40)]
    return [*({hole} for hole in HOLES), *crowds]


@needs_pi_drivers
@each_kind
@pytest.mark.parametrize("gpio", ["lgpio", "rpigpio"])
def test_any_pegs_are_read_on_a_pi_and_all_is_let_go(tmp_path, settings, gpio):
    settings = BoardSettings(sensor_kind=settings.sensor_kind, gpio=gpio)
    with FakePi(wired_as=settings, absent=["spidev0.1"]).installed(tmp_path) as pi:
        board = open_pi_board(settings, REFERENCE)
        for picture in pictures():
            pi.emulated.stand(picture)
            assert REFERENCE.read(board.scan(0).chain) == picture
        board.close()
        assert pi.handles == []


@needs_pi_drivers
def test_the_clocks_of_a_scan_are_those_in_the_manual(tmp_path):
    with FakePi(wired_as=MCP).installed(tmp_path) as pi:
        board = open_pi_board(MCP, REFERENCE)

        def clocks():
            before = pi.i2c.bits
            assert REFERENCE.read(board.scan(0).chain) == set()
            return pi.i2c.bits - before

        first, usual = clocks(), clocks()
        pi.emulated.chips.lose_power()
        assert (first, usual, clocks()) == (1675, 480, 2155)
        board.close()


def test_the_pins_are_those_that_their_names_say():
    emulated, board = opened(MCP)
    board.scan(0)
    for hole, name, address, register, bit in [
        ("T24", "chip 0x20 GPA0", 0x20, 0x12, 0),
        ("RH1", "chip 0x20 GPB0", 0x20, 0x13, 0),
        ("RF4", "chip 0x21 GPA0", 0x21, 0x12, 0),
        ("YF4", "chip 0x24 GPA6", 0x24, 0x12, 6),
    ]:
        assert sensor_kind("mcp23017").input_name(REFERENCE.sensors.index(hole)) == name
        ports = []
        for pegs in ([], [hole]):
            emulated.stand(pegs)
            emulated.cable.i2c_write(address, bytes([register]))
            ports += emulated.cable.i2c_read(address, 1)
        assert ports[0] - ports[1] == 1 << bit


def test_pin_7_of_each_port_is_a_low_output():
    emulated, board = opened(MCP)
    board.scan(0)
    for chip in emulated.chips.present.values():
        assert (chip.registers[:2], chip.registers[0x14:]) == (b"\x7f\x7f", b"\0\0")


@pytest.mark.parametrize("address", range(0x20, 0x25))
def test_a_lost_chip_is_the_link_and_no_peg_moves(address, caplog):
    table = Replay(Config(board=MCP, wiring=UNSIGNED))
    before = table.play(f"{GAME}\npop 3\nwait 1s")
    present = table.stage.board.chips.present
    chip = present.pop(address)
    lost = table.play("wait 10s")
    assert (lost["faults"], lost["alarms"], lost["pegs"]) == (["link"], 0, before["pegs"])
    assert caplog.text.count(f"the MCP23017 at {address:#x} is lost") == 1
    chip.reset()
    present[address] = chip
    table.play("wait 1s\nlift T8\nplace BH4\nlift T5\nplace T8\nwait 1s")
    table.play("expect red=T8,H,H,H faults=- alarms=0")


def test_a_chip_that_is_reset_or_lost_at_any_moment_never_shows_a_peg(monkeypatch):
    emulated, board = opened(MCP, UNSIGNED)
    emulated.stand(["T5", "YF4"])
    chips, random = emulated.chips, Random(7)

    def unsteady(transfer):
        def call(address, data):
            luck = random.random()
            if luck < 0.03:
                chips.present[address].reset()
            elif luck < 0.035:
                raise chips.no_answer()
            return transfer(address, data)

        return call

    for name in ("i2c_write", "i2c_read"):
        monkeypatch.setattr(chips, name, unsteady(getattr(chips, name)))
    scans = [board.scan(0).chain for _ in range(1500)]
    assert {scan and UNSIGNED.read(scan) for scan in scans} == {None, frozenset(["T5", "YF4"])}


def test_one_failed_read_does_not_lose_a_pop():
    table = Replay(Config(board=MCP))
    table.play(f"{GAME}\npress\nwait 50ms")
    present = table.stage.board.chips.present
    chip = present.pop(0x22)
    table.play("wait 10ms")
    present[0x22] = chip
    table.play("wait 30ms\nrelease 3\nexpect die=3 faults=-")


def test_a_matrix_that_did_not_wait_would_see_ghosts(monkeypatch):
    monkeypatch.setattr(matrix, "SETTLE_MICROSECONDS", 0)
    emulated, board = opened(MATRIX, UNSIGNED)
    emulated.stand(["T0"])
    assert UNSIGNED.read(board.scan(0).chain) > {"T0"}


def test_a_column_that_is_shorted_to_ground_is_the_link(monkeypatch, caplog):
    table = Replay(Config(board=MATRIX))
    table.play(GAME)
    is_grounded = (chips := table.stage.board.chips).is_grounded
    monkeypatch.setattr(chips, "is_grounded", lambda gpio: gpio == 22 or is_grounded(gpio))
    table.play("wait 10s\nexpect faults=link alarms=0 red=T5,H,H,H")
    assert "column 3 reads low with no row chosen" in caplog.text


def test_holes_beyond_the_last_input_are_not_taken_for_empty():
    _, board = opened(MATRIX, replace(REFERENCE, sensors=(*[UNUSED] * 20, *HOLES)))
    assert (board.scan(0).chain, "trouble calibrate" in board.problem.remedy) == (None, True)


@needs_pi_drivers
@each_kind
@hurried()
def test_a_hand_wired_board_is_calibrated_and_then_passes_doctor_and_selftest(tmp_path, settings):
    wiring = shuffled_wiring(1, is_chain=False, pixels_each=2)
    with pi_system(tmp_path, wired_as=settings, wiring=wiring) as system:
        system.write("etc/troubleboard/config.toml", f"board.sensor_kind='{settings.sensor_kind}'")
        assert "trouble calibrate" in trouble("doctor").output
        with builder_at(system.pi.emulated, system.pi.clock):
            assert trouble("calibrate", "--pixels-per-hole=2").exit_code == 0
            learnt = calibrated_wiring(system.state_dir)
            assert learnt.sensors[:64] == wiring.sensors[:64]
            assert " ".join(learnt.lights) == " ".join(wiring.lights).rstrip(" -")
            assert "60 of 60 sensors passed" in trouble("selftest").output
        result = trouble("doctor")
        assert (result.exit_code, "carry the signature" in result.output) == (0, True)


@pytest.mark.parametrize(
    ("kind", "tool", "fault", "words"),
    [
        ("mcp23017", "selftest", "dead=T5", "(chip 0x21 GPA4)"),
        ("matrix", "selftest", "dead=T5", "(row 3, column 3)"),
        ("mcp23017", "doctor", "unplugged", "the MCP23017 at 0x20 is lost"),
        ("mcp23017", "calibrate", "unplugged", "the MCP23017 at 0x20 is lost"),
        ("matrix", "doctor", "unplugged", "no column ever reads low"),
    ],
)
def test_the_tools_name_a_fault_in_the_kinds_own_terms(kind, tool, fault, words):
    result = trouble(tool, "--sim", f"--set=sensor_kind={kind}", f"--plant={fault}")
    assert (result.exit_code, words in result.stdout) == (1, True), result.output


@pytest.mark.parametrize(("kind", "is_warned"), [("matrix", True), ("mcp23017", False)])
def test_the_doctor_knows_which_kinds_need_an_input_tied_low(tmp_path, kind, is_warned):
    (tmp_path / "my.toml").write_text(f"wiring.sensors = '{' '.join(HOLES)} 1 1 1 1'")
    result = trouble(
        "doctor", "--sim", f"--set=sensor_kind={kind}", "--config", tmp_path / "my.toml"
    )
    assert ("a loose cable looks like pegs" in result.output) == is_warned


@needs_pi_drivers
@pytest.mark.parametrize(
    ("trouble_", "words"),
    [({"absent": ["i2c-1"]}, "do_i2c"), ({"forbidden": ["i2c-1"]}, "-aG i2c")],
)
@pytest.mark.parametrize("command", [["doctor"], ["run", "--port=0"]])
def test_a_bus_that_cannot_be_used_is_explained(tmp_path, trouble_, words, command):
    with pi_system(tmp_path, wired_as=MCP, **trouble_):
        result = trouble(*command, "--set=sensor_kind=MCP23017")
    assert (result.exit_code, words in result.output) == (1, True), result.output


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--set=sensor_kind=mcp23071"], "did you mean mcp23017?"),
        (["--set=sensor_kind=matrix", "--board=pico"], "a Pico reads only 74HC165s"),
        (["--set=sensor_kind=matrix", "--set=button_pin=20"], "taken by board.matrix_columns"),
        (["--set=sensor_kind=mcp23017", "--set=button_pin=2"], "GPIO2 is taken by I2C"),
    ],
)
def test_settings_that_cannot_work_get_one_line(options, words):
    result = trouble("selftest", "--sim", *options)
    (line,) = result.output.splitlines()
    assert (result.exit_code, words in line) == (2, True), line


def test_a_missing_extra_is_named(monkeypatch):
    sensor_kind.cache_clear()
    monkeypatch.delitem(sys.modules, "troubleboard.boards.sensors.mcp23017", raising=False)
    monkeypatch.setitem(sys.modules, "adafruit_mcp230xx.mcp23017", None)
    result = trouble("selftest", "--sim", "--set=sensor_kind=mcp23017")
    assert (result.exit_code, "pip install '.[mcp23017]'" in result.output) == (2, True)

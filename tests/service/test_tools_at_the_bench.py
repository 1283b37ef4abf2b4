"""Calibration and the selftest, with an emulated builder at emulated chips."""

from dataclasses import replace
from random import Random

import click
import pytest

from support.family import Family
from troubleboard.config.calibration import Notebook
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import BY_QUADRANT, REFERENCE, UNUSED, UNWIRED, Wiring
from troubleboard.lights.frame import POINTER
from troubleboard.rules import HOLES
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import BACK, Ask, Instruction
from troubleboard.service.bench.lamps import colour_fault
from troubleboard.service.bench.terminal import board_lines
from troubleboard.service.calibration import Calibration, probe_wiring
from troubleboard.service.progress import lights_to_come
from troubleboard.service.rehearsal import Builder, VirtualClock, plant, shuffled_wiring
from troubleboard.service.selftest import Selftest
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.emulated.pins import board_on
from troubleboard.sim.script.replay import Replay

ACTIVE_HIGH = replace(REFERENCE, full_level=1)


class Workbench:
    def __init__(self, wiring=REFERENCE, faults=(), order="GRB"):
        self.clock, self.wiring, self.notebook = VirtualClock(), wiring, Notebook()
        self.chips = EmulatedBoard(self.clock, wiring, BoardSettings(pixel_order=order))
        for fault in faults:
            plant(self.chips, fault)

    def _bench(self, wiring, builder):
        board = board_on(self.chips.cable, BoardSettings(), wiring)
        return Bench(board, len(wiring.lights), builder(self.chips, self.clock), self.clock)

    def calibrate(self, builder=Builder):
        bench = self._bench(probe_wiring(150), builder)
        calibration = Calibration(
            bench, Config(wiring=UNWIRED), self.notebook, lambda notebook: None
        )
        return calibration.run(), named(calibration.findings)

    def selftest(self, believed=None, builder=Builder):
        wiring = believed or self.wiring
        self.test = Selftest(self._bench(wiring, builder), Config(wiring=wiring))
        self.test.run()
        return named(self.test.findings)


def named(findings):
    return {" ".join((finding.kind, *sorted(finding.holes))) for finding in findings}


def meddling(ask, hole, meddle, instead=False):
    """A builder who does something more, the first time that this is asked."""

    class Meddler(Builder):
        has_meddled = False

        def _obey(self, instruction):
            if (
                instruction.ask is ask
                and hole in (None, *instruction.holes)
                and not self.has_meddled
            ):
                self.has_meddled = True
                yield from meddle(self._board) or ()
                if instead:
                    return
            yield from super()._obey(instruction)

    return Meddler


def trimmed(wiring):
    """As far as a builder can tell: unused pixels, and high inputs, at the far end do not show."""
    sensors, lights = " ".join(wiring.sensors), " ".join(wiring.lights)
    while sensors.endswith(" 1"):
        sensors = sensors.removesuffix(" 1")
    return sensors, lights.rstrip(" -"), wiring.full_level


def test_the_reference_board_is_learnt_exactly():
    assert Workbench().calibrate() == (REFERENCE, set())


def test_shuffled_wiring_is_recovered(thorough):
    wirings = [shuffled_wiring(seed) for seed in range(200 if thorough else 4)]
    assert len({(wiring.full_level, "P1" in wiring.lights) for wiring in wirings}) > 2
    for wiring in wirings:
        learnt, findings = Workbench(wiring).calibrate()
        assert (trimmed(learnt), findings) == (trimmed(wiring), set())


def test_a_game_is_played_on_what_was_learnt(monkeypatch):
    wiring = shuffled_wiring(3)
    learnt, _ = Workbench(wiring).calibrate()

    class AsBuilt(EmulatedBoard):
        """The chips keep their true wiring, whatever the daemon has been told."""

        def __init__(self, clock, told, *others):
            super().__init__(clock, wiring, *others)

        def open(self):
            return board_on(self.cable, BoardSettings(), learnt)

    monkeypatch.setattr("troubleboard.sim.script.rig.EmulatedBoard", AsBuilt)
    table = Replay(Config(wiring=learnt))
    table.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3\nwait 3s")
    assert {"T5", "T8", "RH1", "BH1"} <= set(table.stage.board.lights())
    table.play("setup red blue")
    family = Family(table, Random(1), ["red", "blue"])
    family.roll_off()
    family.play_to_a_win()
    assert (table.stage.state()["phase"], family.holds) == ("over", 0)


def test_faulty_sensors_are_named_and_only_they_are_asked_for_again():
    bench = Workbench(faults=["dead=T3", "stuck=RH2", "bridge=T9,YF1", "chatter=T20"])
    assert bench.calibrate() == (None, {"unseen RH2 T20 T3 T9 YF1"})
    assert len(bench.notebook.sensors) == 55
    for hole in HOLES:
        bench.chips.heal(hole)
    assert bench.calibrate() == (REFERENCE, set())


def test_a_peg_left_on_the_board_is_not_learnt_as_a_polarity():
    def leave_a_peg(board):
        board.stand(["T4"])
        yield from (500, " ")

    bench = Workbench()
    careless = meddling(Ask.CLEAR, None, leave_a_peg, instead=True)
    assert bench.calibrate(careless) == (None, {"polarity"})
    assert bench.calibrate() == (REFERENCE, set())


def test_a_slip_is_taken_back():
    class Clumsy(Builder):
        slips = 0

        def _obey(self, instruction):
            if (self.slips, *instruction.holes) == (0, "T3"):
                self.slips = 1
                self._hold_only("T4")
            elif (self.slips, *instruction.holes) == (1, "T4"):
                self.slips = 2
                yield BACK
            else:
                yield from super()._obey(instruction)

    assert Workbench().calibrate(Clumsy) == (REFERENCE, set())


def test_a_cable_that_falls_out_teaches_nothing():
    def jog(board):
        board.unplug()
        yield 2000
        board.replug()

    assert Workbench().calibrate(meddling(Ask.PLACE, "T9", jog)) == (REFERENCE, set())


def test_spares_that_may_float_are_no_signature():
    unsure = meddling(Ask.CONFIRM_THE_SPARES, None, lambda board: "n")
    unsigned = tuple(name if name in HOLES else UNUSED for name in REFERENCE.sensors[:64])
    assert Workbench().calibrate(unsure)[0].sensors == unsigned

    bench = Workbench()
    bench.notebook.restless.add(15)
    assert bench.calibrate()[0].sensors == unsigned


def test_a_hole_with_no_light_is_named():
    lights = tuple(name for name in REFERENCE.lights if name not in ("T2", *PIPS))
    wiring = replace(REFERENCE, lights=lights)
    learnt, findings = Workbench(wiring).calibrate()
    assert learnt == wiring
    assert findings == set()
    assert lights_to_come(learnt) == "lights are still to come for T2"


@pytest.mark.parametrize("wiring", [REFERENCE, shuffled_wiring(1)], ids=["reference", "shuffled"])
def test_a_sound_board_passes(wiring):
    bench = Workbench(wiring)
    assert (bench.selftest(), bench.test.passed) == (set(), list(BY_QUADRANT))


def test_every_planted_fault_is_named(thorough):
    for seed in range(200 if thorough else 2):
        dead, stuck, noisy, *pairs = Random(seed).sample(HOLES, 7)
        bridges = sorted(pairs[:2]), sorted(pairs[2:])
        faults = [f"dead={dead}", f"stuck={stuck}", f"chatter={noisy}"]
        faults += [f"bridge={','.join(pair)}" for pair in bridges]
        bench = Workbench((REFERENCE, ACTIVE_HIGH)[seed % 2], faults)
        expected = {f"dead {dead}", f"stuck {stuck}", f"chattering {noisy}"}
        assert bench.selftest() == expected | {f"bridged {' '.join(pair)}" for pair in bridges}
        assert len(bench.test.passed) == 53


def exchanged(names, first, second):
    return tuple({first: second, second: first}.get(name, name) for name in names)


@pytest.mark.parametrize(
    ("wiring", "expected"),
    [
        (ACTIVE_HIGH, {"polarity"}),
        (replace(REFERENCE, sensors=exchanged(REFERENCE.sensors, "T1", "T2")), {"crossed T1 T2"}),
        (replace(REFERENCE, lights=exchanged(REFERENCE.lights, "T1", "T2")), {"lights"}),
        (Wiring(REFERENCE.sensors[1:], REFERENCE.lights), {"link"}),
    ],
)
def test_wiring_that_is_not_as_believed_is_named(wiring, expected):
    assert Workbench(wiring).selftest(believed=REFERENCE) == expected


@pytest.mark.parametrize(("order", "mend"), [("RGB", '"RGB"'), ("GRBW", '"GRBW"')])
def test_the_pixel_order_is_named(order, mend):
    bench = Workbench(order=order)
    bench.selftest()
    assert [mend in finding.remedy for finding in bench.test.findings] == [True]


@pytest.mark.parametrize("believed", ["GRB", "BRG"])
@pytest.mark.parametrize("order", ["GRB", "RGB", "BGR", "BRG", "GBR", "RBG"])
def test_every_order_of_colours_is_worked_out_from_what_is_seen(order, believed):
    clock, config = VirtualClock(), Config(board=BoardSettings(pixel_order=believed))
    chips = EmulatedBoard(clock, settings=BoardSettings(pixel_order=order))
    board = board_on(chips.cable, config.board, REFERENCE)
    fault = colour_fault(Bench(board, 127, Builder(chips, clock), clock), config, "")
    mend = None if order == believed else f'set pixel_order = "{order}" under [board]'
    assert (fault and fault.remedy) == mend


def test_a_magnet_lights_its_own_hole_whichever_is_asked_for():
    seen = []

    def wander(board):
        for present in (True, False):
            board.set_peg("T26", present)
            yield 600
            seen.append(board.lights())

    bench = Workbench(Wiring(BY_QUADRANT[:3], BY_QUADRANT[:3]))
    assert bench.selftest(builder=meddling(Ask.PLACE, "T24", wander)) == set()
    assert seen == [{"T24": POINTER, "T26": (0, 90, 0)}, {"T24": POINTER}]


def _glitch(board):
    board.unplug()
    yield 20
    board.replug()


@pytest.mark.parametrize(
    ("builder", "expected"),
    [
        (meddling(Ask.PLACE, "T7", lambda board: board.stick("T7", True)), "sticky T7"),
        (meddling(Ask.PLACE, "T7", _glitch), "link"),
        (meddling(Ask.PRESS, None, lambda board: (" ", 500, "n")), "button"),
    ],
)
def test_faults_that_show_only_in_use_are_named(builder, expected):
    assert Workbench().selftest(builder=builder) == {expected}


def test_a_peg_in_the_wrong_hole_is_no_fault():
    def stray(board):
        board.set_peg("T20", True)
        yield 600
        board.set_peg("T7", True)
        yield 600

    assert Workbench().selftest(builder=meddling(Ask.PLACE, "T7", stray)) == set()


def test_the_drawing_fits_with_every_name_apart():
    names = [*HOLES, *PIPS]
    lines = [
        click.unstyle(line) for line in board_lines(Instruction(Ask.WATCH, "", "", holes=HOLES))
    ]
    assert len(lines) <= 20
    assert max(map(len, lines)) < 80
    assert sorted(" ".join(lines).replace("[", " ").replace("]", " ").split()) == sorted(names)

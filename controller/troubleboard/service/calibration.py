"""Learning a board's wiring from a builder who carries a peg round it twice.

The drawing leads the first round, which finds each hole's input. The lights lead the second, in
which those sensors say which hole each pixel is under.
"""

from collections.abc import Callable
from typing import Final

from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.calibration import Notebook
from troubleboard.config.settings import Config
from troubleboard.config.wiring import MOST_INPUTS
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import (
    NAMED_WIRINGS,
    TIED_HIGH,
    TIED_LOW,
    UNUSED,
    Wiring,
    high_inputs,
    signature_name,
)
from troubleboard.rules import HOLES
from troubleboard.service.bench import lamps
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import BUTTON, Ask, Finding, Instruction, clearing_text
from troubleboard.service.bench.link import sampled, silence

BACK: Final = "b"
NO_MORE: Final = "d"

# More changes than a boxful of pegs can make mean that the cable is out.
_MOST_PEGS: Final = 20
_PIP_KEYS: Final = {pip[1:]: pip for pip in PIPS}
_STRAY_PEG: Final = Finding(
    "polarity",
    (),
    "the sensors do not all rest at one level, so a peg was probably left on the board",
    "take every peg off, and calibrate again; if it recurs at one hole, fit a sensor like the rest",
)


def probe_wiring(pixels: int) -> Wiring:
    """A wiring that names nothing, with the most inputs that a board can be opened with."""
    return Wiring((UNUSED,) * MOST_INPUTS, (UNUSED,) * pixels)


class Calibration:
    """One run of the two rounds. `keep` is called whenever the notebook has changed.

    A hole has at most `pixels_each`. None means one, or as many as a circuit board has.
    """

    def __init__(
        self,
        bench: Bench,
        config: Config,
        notebook: Notebook,
        keep: Callable[[Notebook], None],
        pixels_each: int | None = None,
    ) -> None:
        self._kind = sensor_kind(config.board.sensor_kind)
        self._pixels_each, self._is_count_given = pixels_each or 1, pixels_each is not None
        self.findings: list[Finding] = []
        self._bench, self._config, self._notebook, self._keep = bench, config, notebook, keep
        self._high_when_empty: frozenset[int] = frozenset()
        self._noisy: frozenset[int] = frozenset()

    def run(self) -> Wiring | None:
        """The wiring, or None if the board has faults to mend first, which `findings` then has."""
        if not (scans := sampled(self._bench.board, self._bench.clock)):
            self.findings.append(silence(self._bench.board))
            return None
        name = signature_name(scans[-1]) if self._config.board.is_chain else None
        if name and not self._is_count_given:
            self._pixels_each = NAMED_WIRINGS[name].lights.count(HOLES[0])
        self._learn_empty_board()
        if fault := _STRAY_PEG if self._is_polarity_mixed() else self._learn_sensors():
            self.findings.append(fault)
            return None
        full_level = int(self._notebook.sensors[HOLES[0]] not in self._high_when_empty)
        if fault := lamps.colour_fault(self._bench, self._config, "Lights"):
            self.findings.append(fault)
            if fault.kind != lamps.SWAPPED_COLOURS:
                return None
        lights = self._learn_lights()
        if not lights:
            self.findings.append(Finding("lights", (), "none was found", "check the strip"))
            return None
        if dark := tuple(hole for hole in HOLES if hole not in lights):
            remedy = "play goes on without it; to add it, mend the strip and calibrate again"
            self.findings.append(Finding("unlit", dark, "no light was found", remedy))
        return Wiring(self._sensors(), lights, full_level)

    def _learn_empty_board(self) -> None:
        bench = self._bench
        text = clearing_text(self._config.lights)
        bench.answer(Instruction(Ask.CLEAR, "Sensors", text, {BUTTON: "done"}))
        self._noisy = bench.listen(Instruction(Ask.WATCH, "Sensors", "Hands off, for a second."))
        self._high_when_empty = bench.high
        bench.flips.clear()
        self._notebook.restless |= self._noisy
        bench.believable = lambda chain: len(self._active(high_inputs(chain))) <= _MOST_PEGS

    def _active(self, high: frozenset[int]) -> frozenset[int]:
        return (high ^ self._high_when_empty) - self._noisy

    def _noted(self) -> None:
        self._notebook.restless |= set(self._bench.flips)
        self._keep(self._notebook)

    def _arrival(self, instruction: Instruction, objection: Callable[[int], str]) -> int | str:
        """The input of the next peg to land alone, with no objection to it; or else a key."""
        standing = self._active(self._bench.high)
        steps = self._bench.watch(instruction)
        while not (key := next(steps)):
            active = self._active(self._bench.high)
            standing &= active
            arrived = sorted(active - standing)
            if len(arrived) > 1:
                names = " and ".join(map(self._kind.input_name, arrived[:2]))
                self._bench.remark(f"Two pegs, or a bridge: {names}.")
            elif arrived and (note := objection(arrived[0])):
                self._bench.remark(note)
                standing = active
            elif arrived:
                return arrived[0]
        return key

    def _hole_at(self, index: int) -> str | None:
        return next((hole for hole, own in self._notebook.sensors.items() if own == index), None)

    def _learn_sensors(self) -> Finding | None:
        sensors = self._notebook.sensors
        skipped: list[str] = []
        trail = list(sensors)

        def objection(index: int) -> str:
            known = self._hole_at(index)
            return (
                f"That sensor was learnt as {known}. If that was a slip, go back." if known else ""
            )

        while hole := next((hole for hole in HOLES if hole not in trail), None):
            heading = f"Sensors, {len(trail)} of {len(HOLES)} done"
            keys = {BUTTON: "it is in, but unseen", BACK: "back"}
            instruction = Instruction(
                Ask.PLACE, heading, f"Move the peg to {hole}.", keys, [hole], list(sensors), skipped
            )
            answer = self._arrival(instruction, objection)
            if isinstance(answer, int):
                sensors[hole] = answer
                if self._is_polarity_mixed():
                    self._forget_what_a_stray_peg_taught(hole)
                    return _STRAY_PEG
            if answer != BACK:
                trail.append(hole)
            elif trail:
                sensors.pop(trail.pop(), None)
            skipped = [hole for hole in trail if hole not in sensors]
            self._noted()
        remedy = "look for a bad joint or a bridge, then calibrate again: the rest is kept"
        return Finding("unseen", tuple(skipped), "no input is its own", remedy) if skipped else None

    def _is_polarity_mixed(self) -> bool:
        return (
            len({index in self._high_when_empty for index in self._notebook.sensors.values()}) > 1
        )

    def _forget_what_a_stray_peg_taught(self, hole: str) -> None:
        """Lifting a peg that was left on the board looks like placing one, at the other level.

        While so few are learnt that they may all be such pegs, none of them can be trusted.
        """
        sensors = self._notebook.sensors
        del sensors[hole]
        if len(sensors) <= _MOST_PEGS:
            sensors.clear()
        self._noted()

    def _learn_lights(self) -> tuple[str, ...]:
        lights = self._notebook.lights

        def objection(index: int) -> str:
            hole = self._hole_at(index)
            if hole and self._is_lit(hole):
                has = "a light" if self._pixels_each == 1 else f"{self._pixels_each} lights"
                ways = "Go back, pass over it, or raise --pixels-per-hole."
                return f"{hole} has {has} already. {ways}"
            return "" if hole else f"No hole is wired to {self._kind.input_name(index)}."

        while len(lights) < self._bench.pixels and not all(map(self._is_lit, (*HOLES, *PIPS))):
            self._bench.light({len(lights): lamps.POINTER})
            answer = self._arrival(self._light_instruction(), objection)
            if answer == NO_MORE:
                break
            if answer == BACK:
                del lights[-1:]
            elif isinstance(answer, int):
                lights.append(self._hole_at(answer) or UNUSED)
            else:
                lights.append(_PIP_KEYS.get(answer, UNUSED))
            self._noted()
        self._bench.light({})
        while lights[-1:] == [UNUSED]:
            lights.pop()
        self._noted()
        return tuple(lights)

    def _is_lit(self, name: str) -> bool:
        return self._notebook.lights.count(name) >= self._pixels_each

    def _light_instruction(self) -> Instruction:
        lights = self._notebook.lights
        found = sum(map(self._is_lit, HOLES))
        pips = {key: "" for key, pip in _PIP_KEYS.items() if not self._is_lit(pip)}
        return Instruction(
            Ask.FOLLOW_THE_LIGHT,
            f"Lights, pixel {len(lights) + 1}, {found} of {len(HOLES)} holes done",
            "Lift the peg and put it in the lit hole. For a die light, type 1 to 7.",
            {BUTTON: "no hole is lit", BACK: "back", NO_MORE: "no more lights", **pips},
            done=list(lights),
        )

    def _sensors(self) -> tuple[str, ...]:
        """Each input's name. The signature is the spares, and a byte of the last serial input."""
        holes = {index: hole for hole, index in self._notebook.sensors.items()}
        wired = (max(holes) // 8 + 1) * 8
        signed = range(min(wired + 8, MOST_INPUTS))
        spares = {index for index in signed if index not in holes}
        if spares & self._notebook.restless or not self._spares_are_tied():
            return tuple(holes.get(index, UNUSED) for index in range(wired))
        levels = {i: TIED_HIGH if i in self._high_when_empty else TIED_LOW for i in spares}
        return tuple((holes | levels)[index] for index in signed)

    def _spares_are_tied(self) -> bool:
        """Ask the builder, since a floating input can lie still for minutes."""
        if self._kind.has_pull_ups:
            return True
        text = "Is every spare input, and the last serial input, tied to ground or 3.3 V?"
        keys = {"y": "yes", "n": "no, or not sure"}
        return (
            self._bench.answer(Instruction(Ask.CONFIRM_THE_SPARES, "Signature", text, keys)) == "y"
        )

"""The round in which a peg, carried from hole to hole, shows which input belongs to each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.calibration import Notebook
from troubleboard.config.settings import Config
from troubleboard.config.wiring import MOST_INPUTS
from troubleboard.layout.wiring import BY_QUADRANT, TIED_HIGH, TIED_LOW, UNUSED, Wiring, high_inputs
from troubleboard.rules import HOLES
from troubleboard.service.bench.bench import Bench
from troubleboard.service.bench.instruction import (
    BACK,
    BUTTON,
    SKIPPING,
    Ask,
    Finding,
    Instruction,
    clearing_text,
    skipped_by,
)

# More changes than a boxful of pegs can make mean that the cable is out.
_MOST_PEGS: Final = 20
_STRAY_PEG: Final = Finding(
    "polarity",
    (),
    "the sensors do not all rest at one level, so a peg was probably left on the board",
    "take every peg off, and calibrate again; if it recurs at one hole, fit a sensor like the rest",
)


class SensorRound:
    """It fills in the notebook's sensors, and can then say where a peg lands."""

    def __init__(
        self, bench: Bench, config: Config, notebook: Notebook, keep: Callable[[], None]
    ) -> None:
        self._kind = sensor_kind(config.board.sensor_kind)
        self._bench, self._config, self._notebook, self._keep = bench, config, notebook, keep
        self.inputs = notebook.sensors
        self._kept: dict[str, int] = {}
        self._high_when_empty: frozenset[int] = frozenset()
        self._noisy: frozenset[int] = frozenset()

    def run(self, scan: bytes) -> Finding | None:
        known = self._config.wiring
        is_stated = "sensors" in known.stated
        is_this_board = known.sensed_holes and known.read(scan[: known.scan_bytes]) is not None
        is_offered = is_this_board and not self.inputs
        if is_stated or (is_offered and self._bench.keeps("Sensors", known.sensed_holes)):
            self._kept = {hole: known.sensors.index(hole) for hole in known.sensed_holes}
            self.inputs.clear()
            self.inputs |= self._kept
        self._learn_empty_board()
        if self._is_polarity_mixed():
            return _STRAY_PEG
        return None if is_stated else self._visit_holes()

    def learnt(self) -> Wiring | None:
        """The known wiring with these sensors, or None if there is nothing new."""
        if not self.inputs or self.inputs == self._kept:
            return None
        full_level = int(min(self.inputs.values()) not in self._high_when_empty)
        return replace(self._config.wiring, sensors=self._input_names(), full_level=full_level)

    def arrivals(self, instruction: Instruction) -> Iterator[int | str]:
        """Show an instruction, and yield its keys, and the input of each peg that lands alone."""
        standing = self._active(self._bench.high)
        for key in self._bench.watch(instruction):
            self._notebook.restless.update(self._bench.flips)
            active = self._active(self._bench.high)
            standing &= active
            arrived = sorted(active - standing)
            if key:
                yield key
            elif len(arrived) > 1:
                names = " and ".join(map(self._kind.input_name, arrived[:2]))
                self._bench.remark(f"Two pegs, or a bridge: {names}.")
            elif arrived:
                standing = active
                yield arrived[0]

    def hole_at(self, index: int) -> str | None:
        return next((hole for hole, own in self.inputs.items() if own == index), None)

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

    def _visit_holes(self) -> Finding | None:
        trail: list[Sequence[str]] = [[hole] for hole in self.inputs]  # what each answer dealt with
        unseen: list[str] = []
        while waiting := [hole for hole in BY_QUADRANT if not any(hole in each for each in trail)]:
            hole, answer = waiting[0], self._ask_for(waiting[0], unseen)
            if isinstance(answer, int):
                self.inputs[hole] = answer
                if self._is_polarity_mixed():
                    self._forget_what_a_stray_peg_taught(hole)
                    return _STRAY_PEG
            elif answer == BUTTON:
                unseen.append(hole)
            if answer != BACK:
                trail.append(skipped_by(answer, waiting) if answer in SKIPPING else [hole])
            elif trail:
                hole = trail.pop()[0]
                self.inputs.pop(hole, None)
                unseen = [other for other in unseen if other != hole]
            self._keep()
        remedy = "look for a bad joint or a bridge, then calibrate again: the rest is kept"
        return Finding("unseen", tuple(unseen), "no input is its own", remedy) if unseen else None

    def _ask_for(self, hole: str, unseen: list[str]) -> int | str:
        heading = f"Sensors, {len(self.inputs)} of {len(HOLES)} done"
        text = f"Move the peg to {hole}. Skip any hole that has no sensor yet."
        keys = {BUTTON: "it is in, but unseen", BACK: "back", **SKIPPING}
        answers = self.arrivals(
            Instruction(Ask.PLACE, heading, text, keys, [hole], list(self.inputs), unseen[:])
        )
        while isinstance(answer := next(answers), int) and (known := self.hole_at(answer)):
            self._bench.remark(f"That sensor was learnt as {known}. If that was a slip, go back.")
        return answer

    def _is_polarity_mixed(self) -> bool:
        return len({index in self._high_when_empty for index in self.inputs.values()}) > 1

    def _forget_what_a_stray_peg_taught(self, hole: str) -> None:
        """Lifting a peg that was left on the board looks like placing one, at the other level.

        While so few are learnt that they may all be such pegs, none of them can be trusted.
        """
        del self.inputs[hole]
        if len(self.inputs) <= _MOST_PEGS:
            self.inputs.clear()
        self._keep()

    def _input_names(self) -> tuple[str, ...]:
        """Each input's name. The signature is the spares, and a byte of the last serial input.

        A part-built board gets none, since its spares may yet be wired to holes.
        """
        holes = {index: hole for hole, index in self.inputs.items()}
        wired = (max(holes) // 8 + 1) * 8
        signed = range(min(wired + 8, MOST_INPUTS))
        spares = {index for index in signed if index not in holes}
        if (
            len(holes) < len(HOLES)
            or spares & self._notebook.restless
            or not self._are_spares_tied()
        ):
            return tuple(holes.get(index, UNUSED) for index in range(wired))
        levels = {i: TIED_HIGH if i in self._high_when_empty else TIED_LOW for i in spares}
        return tuple((holes | levels)[index] for index in signed)

    def _are_spares_tied(self) -> bool:
        """Ask the builder, since a floating input can lie still for minutes."""
        if self._kind.has_pull_ups:
            return True
        text = "Is every spare input, and the last serial input, tied to ground or 3.3 V?"
        keys = {"y": "yes", "n": "no, or not sure"}
        return (
            self._bench.answer(Instruction(Ask.CONFIRM_THE_SPARES, "Signature", text, keys)) == "y"
        )

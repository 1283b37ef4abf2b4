"""The tools under `--sim`: boards wired at random or with faults planted, and a builder."""

import time
from collections.abc import Collection, Iterator
from random import Random
from typing import Final

from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.errors import InputError
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, UNUSED, Wiring
from troubleboard.lights.frame import Pixel
from troubleboard.rules import HOLES
from troubleboard.rules.notation import parse_hole
from troubleboard.service.bench.bench import STEADY_MS
from troubleboard.service.bench.instruction import (
    BUTTON,
    ENTER,
    NO_MORE,
    SKIP,
    Ask,
    Instruction,
    Person,
)
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.emulated.chips import Clock

_EXAMPLES: Final = {
    "dead": "dead=T5",
    "stuck": "stuck=T5",
    "chatter": "chatter=T5",
    "bridge": "bridge=T5,T6",
    "unplugged": "unplugged",
}
_REACH_MS: Final = 120
_PRESS_MS: Final = 80
_PATIENCE_MS: Final = 4 * STEADY_MS

# Each step is a time to wait, or a key to type.
_Steps = Iterator[int | str]


class VirtualClock:
    """A clock that moves one scan a tick. `paced` lets real time pass too, for an onlooker."""

    def __init__(self, paced: bool = False) -> None:
        self._now, self._paced = 0, paced

    def __call__(self) -> int:
        return self._now

    def tick(self) -> int:
        if self._paced:
            time.sleep(SCAN_MS / 1000)
        self._now += SCAN_MS
        return self._now


def shuffled_wiring(seed: int | None, is_chain: bool = True, pixels_each: int = 1) -> Wiring:
    """A wiring in random order, with either polarity, some unused pixels, and perhaps no die."""
    random = Random(seed)
    spares = random.choices((TIED_LOW, TIED_HIGH), k=random.choice((4, 12)) if is_chain else 4)
    sensors = [*HOLES, *spares]
    lights = [*HOLES * pixels_each, *random.choice((PIPS, ())), *[UNUSED] * random.randrange(6)]
    random.shuffle(sensors)
    random.shuffle(lights)
    return Wiring((*sensors, *[TIED_HIGH] * 8), tuple(lights), random.randrange(2))


def plant(board: EmulatedBoard, fault: str) -> None:
    """Give the board a fault, written as for `--plant`. Raises InputError."""
    kind, _, names = fault.lower().partition("=")
    if kind not in _EXAMPLES:
        raise InputError.unknown("fault", kind, _EXAMPLES)
    match kind, [parse_hole(name) for name in names.replace(",", " ").split()]:
        case "dead" | "stuck", [hole]:
            board.stick(hole, full=kind == "stuck")
        case "chatter", [hole]:
            board.chatter(hole)
        case "bridge", [first, second] if first != second:
            board.bridge(first, second)
        case "unplugged", []:
            board.unplug()
        case _:
            raise InputError(f"write that fault like this: --plant {_EXAMPLES[kind]}")


class Builder:
    """Does at an emulated board what the tools ask, and knows only which holes have sensors.

    `audience` is shown every instruction too, and may type.
    """

    def __init__(self, board: EmulatedBoard, clock: Clock, audience: Person | None = None) -> None:
        self._board, self._clock, self._audience = board, clock, audience
        self._instruction: Instruction | None = None
        self._steps: _Steps = iter(())
        self._due = 0
        self._pixels_seen = 0
        self._walk_matched = True

    def tell(self, instruction: Instruction) -> None:
        if self._audience:
            self._audience.tell(instruction)
        if instruction._replace(note="") != self._instruction:
            self._instruction = instruction._replace(note="")
            self._board.release()
            self._steps, self._due = self._obey(instruction), self._clock() + _REACH_MS

    def key(self) -> str | None:
        if self._clock() >= self._due:
            step = next(self._steps, _PATIENCE_MS)
            if isinstance(step, str):
                return step
            self._due = self._clock() + step
        return self._audience.key() if self._audience else None

    def _obey(self, instruction: Instruction) -> _Steps:
        lit = self._board.lights()
        match instruction.ask:
            case Ask.WATCH:
                self._walk_matched &= not instruction.holes or list(lit) == list(instruction.holes)
            case Ask.PRESS:
                yield from self._press()
                yield from (_PATIENCE_MS, "n")
            case Ask.KEEP:
                yield "a" if set(HOLES) <= set(instruction.done) else BUTTON
            case Ask.PLACE if not set(instruction.holes) <= set(self._board.wiring.sensed_holes):
                yield SKIP
            case Ask.CLEAR:
                self._hold_only()
                yield from (_REACH_MS, BUTTON)
            case Ask.PLACE:
                self._hold_only(*self._board.pegs.intersection(instruction.holes))
                for hole in instruction.holes:
                    self._board.set_peg(hole, True)
                    yield _REACH_MS
                yield from (_PATIENCE_MS, BUTTON)
            case Ask.LIFT:
                self._hold_only()
                yield from (_PATIENCE_MS, BUTTON)
            case Ask.FOLLOW_THE_LIGHT:
                yield from self._follow(next(iter(lit), None), instruction)
            case Ask.NAME_THE_COLOUR:
                self._pixels_seen = self._board.visible_pixels()
                yield _colour_key(lit.values())
            case Ask.CONFIRM_THE_WALK:
                yield BUTTON if self._walk_matched else "n"
            case Ask.CONFIRM_THE_SPARES:
                yield "y"

    def _follow(self, lit: str | None, instruction: Instruction) -> _Steps:
        if lit in self._board.wiring.sensed_holes:
            if lit in self._board.pegs:
                self._hold_only()
                yield 2 * STEADY_MS
            self._hold_only(lit)
        elif lit:
            yield from ("" if lit in instruction.holes else lit.lower()) + ENTER
        elif self._pixels_seen <= len(instruction.done):
            yield NO_MORE
        else:
            yield from self._press()

    def _press(self) -> _Steps:
        self._board.press()
        yield _PRESS_MS
        self._board.release()

    def _hold_only(self, *holes: str) -> None:
        for hole in self._board.pegs ^ set(holes):
            self._board.set_peg(hole, hole in holes)


def _colour_key(pixels: Collection[Pixel]) -> str:
    if not pixels:
        return "n"
    lit = {key for pixel in pixels for key, level in zip("rgb", pixel, strict=True) if level}
    return lit.pop() if len(lit) == 1 else "m"

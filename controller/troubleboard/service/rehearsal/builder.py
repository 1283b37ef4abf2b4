"""An emulated builder, who does at an emulated board what the tools ask. It knows no wiring."""

from collections.abc import Collection, Iterator
from typing import Final

from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.frame import Pixel
from troubleboard.rules import HOLES
from troubleboard.service.bench.bench import STEADY_MS
from troubleboard.service.bench.prompt import BUTTON, Ask, Person, Prompt
from troubleboard.service.calibrate.calibration import NO_MORE
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.emulated.chips import Clock

_REACH_MS: Final = 120
_PRESS_MS: Final = 80
_PATIENCE_MS: Final = 4 * STEADY_MS

# Each step is a time to wait, or a key to type.
_Steps = Iterator[int | str]


class Builder:
    """`audience` is shown every prompt too, and may type."""

    def __init__(self, board: EmulatedBoard, clock: Clock, audience: Person | None = None) -> None:
        self._board, self._clock, self._audience = board, clock, audience
        self._prompt: Prompt | None = None
        self._steps: _Steps = iter(())
        self._due = 0
        self._pixels_seen = 0
        self._walk_matched = True

    def tell(self, prompt: Prompt) -> None:
        if self._audience:
            self._audience.tell(prompt)
        if prompt._replace(note="") != self._prompt:
            self._prompt = prompt._replace(note="")
            self._board.release()
            self._steps, self._due = self._obey(prompt), self._clock() + _REACH_MS

    def key(self) -> str | None:
        if self._clock() >= self._due:
            step = next(self._steps, _PATIENCE_MS)
            if isinstance(step, str):
                return step
            self._due = self._clock() + step
        return self._audience.key() if self._audience else None

    def _obey(self, prompt: Prompt) -> _Steps:
        lit = self._board.lights()
        match prompt.ask:
            case Ask.WATCH:
                self._walk_matched &= not prompt.holes or list(lit) == list(prompt.holes)
            case Ask.PRESS:
                yield from self._press()
                yield from (_PATIENCE_MS, "n")
            case Ask.CLEAR:
                self._hold_only()
                yield from (_REACH_MS, BUTTON)
            case Ask.PLACE:
                self._hold_only(*self._board.pegs.intersection(prompt.holes))
                for hole in prompt.holes:
                    self._board.set_peg(hole, True)
                    yield _REACH_MS
                yield from (_PATIENCE_MS, BUTTON)
            case Ask.LIFT:
                self._hold_only()
                yield from (_PATIENCE_MS, BUTTON)
            case Ask.FOLLOW_THE_LIGHT:
                yield from self._follow(next(iter(lit), None), prompt)
            case Ask.NAME_THE_COLOUR:
                self._pixels_seen = self._board.visible_pixels()
                yield _colour_key(lit.values())
            case Ask.CONFIRM_THE_WALK:
                yield BUTTON if self._walk_matched else "n"
            case Ask.CONFIRM_THE_SPARES:
                yield "y"

    def _follow(self, lit: str | None, prompt: Prompt) -> _Steps:
        if lit in HOLES:
            if lit in self._board.pegs:
                self._hold_only()
                yield 2 * STEADY_MS
            self._hold_only(lit)
        elif lit in PIPS:
            yield lit[1:]
        elif self._pixels_seen <= sum(name != UNUSED for name in prompt.done):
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
    if not any(green or blue for _, green, blue in pixels):
        return BUTTON
    return "m" if any(red or blue for red, _, blue in pixels) else "g"

"""A board on the workbench: its raw inputs and pixels, and the person who works it."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Final, Protocol

from troubleboard.boards.board import Board
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.layout.wiring import high_inputs
from troubleboard.lights.frame import BLACK, Pixel
from troubleboard.rules import HOLES
from troubleboard.service.bench.instruction import BUTTON, QUIT, Ask, Instruction, Person

# A peg that only passes over a hole, or a sensor that chatters, never lasts this long.
STEADY_MS: Final = 250
LISTEN_MS: Final = 1000

_RESEND_MS: Final = 1000
_LINK_PATIENCE_MS: Final = 500
_NO_LINK: Final = "The board does not answer: check its cable."


class Clock(Protocol):
    def tick(self) -> int:
        """Wait for the next scan, and return the time."""


class RealClock:
    def tick(self) -> int:
        time.sleep(SCAN_MS / 1000)
        return monotonic_ms()


class Bench:
    """Inputs are numbered in the order that they are shifted in.

    `high` has those believed to be high, `flips` counts each one's raw changes, and `changed_at`
    times the last. A scan that `believable` turns down only counts in `bad_scans`.
    """

    def __init__(self, board: Board, pixels: int, person: Person, clock: Clock) -> None:
        self.pixels = pixels
        self.high: frozenset[int] = frozenset()
        self.flips: Counter[int] = Counter()
        self.bad_scans = self.presses = 0
        self.believable: Callable[[bytes], bool] = lambda chain: True
        self.board, self.clock = board, clock
        self._person = person
        self._frame = [BLACK] * pixels
        self._chain: bytes | None = None
        self._raw: frozenset[int] = frozenset()
        self.changed_at: dict[int, int] = {}
        self._note = ""
        self._now = self._sent_at = self._answered_at = clock.tick()

    def light(self, pixels: Mapping[int, Pixel]) -> None:
        self._frame = [pixels.get(index, BLACK) for index in range(self.pixels)]
        self._send()

    def remark(self, note: str) -> None:
        """Add a line to the instruction on show."""
        self._note = note

    def watch(self, instruction: Instruction) -> Iterator[str | None]:
        """Show an instruction, and yield after each believed scan: one of its keys, or None."""
        self._note, shown = instruction.note, None
        while True:
            is_lost = self._now > self._answered_at + _LINK_PATIENCE_MS
            note = _NO_LINK if is_lost else self._note
            if note != shown:
                shown = note
                self._person.tell(instruction._replace(note=note))
            key = self._step()
            if self._answered_at == self._now:
                yield key if key in instruction.keys else None

    def answer(self, instruction: Instruction) -> str:
        return next(key for key in self.watch(instruction) if key)

    def keeps(self, heading: str, saved: Collection[str]) -> bool:
        """Ask whether to add to the sensors or lights that were saved for these holes and pips."""
        text = f"{heading} are saved for {len(set(saved) & set(HOLES))} holes. Keep them?"
        keys = {BUTTON: "keep them, and add any more", "a": "learn all again"}
        return self.answer(Instruction(Ask.KEEP, heading, text, keys, done=saved)) == BUTTON

    def wait(self, instruction: Instruction, duration: int) -> None:
        steps = self.watch(instruction)
        for _ in range(duration // SCAN_MS):
            next(steps)

    def listen(self, instruction: Instruction) -> frozenset[int]:
        """Wait for a board that nobody touches to settle, and return the inputs that will not."""
        self.wait(instruction, STEADY_MS)
        before = self.flips.copy()
        self.wait(instruction, LISTEN_MS)
        return frozenset(self.flips - before)

    def _step(self) -> str | None:
        self._now = self.clock.tick()
        if self._now >= self._sent_at + _RESEND_MS:
            self._send()
        scan = self.board.scan(self._now)
        if scan.chain is not None and self.believable(scan.chain):
            self._answered_at = self._now
            self._sense(scan.chain)
        else:
            self.bad_scans += 1
        self.presses += len(scan.presses)
        key = BUTTON if scan.presses else self._person.key()
        if key == QUIT:
            raise KeyboardInterrupt
        return key

    def _send(self) -> None:
        self._sent_at = self._now
        self.board.show(self._frame)

    def _sense(self, chain: bytes) -> None:
        if chain != self._chain:
            raw = high_inputs(chain)
            if self._chain is None:
                self.high = self._raw = raw
            self.flips.update(raw ^ self._raw)
            self.changed_at |= dict.fromkeys(raw ^ self._raw, self._now)
            self._chain, self._raw = chain, raw
        self.high ^= {
            index
            for index in self._raw ^ self.high
            if self._now >= self.changed_at[index] + STEADY_MS
        }

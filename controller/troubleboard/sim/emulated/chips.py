"""The board's inputs: a sensor under each hole, and the button.

Nothing here ticks. Each chip works out its output from the clock when it is asked.
"""

from collections.abc import Callable, Iterable
from random import Random
from typing import Final, NamedTuple

from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, Wiring
from troubleboard.rules.holes import HOLES

Clock = Callable[[], int]

CHATTER_PERIOD: Final = 100
LONGEST_BOUNCE: Final = 5


def _chain_length(wiring: Wiring) -> int:
    """The bits in the chain's whole registers. Any further TIED_HIGH is the serial input."""
    wired = len(wiring.sensors)
    while wired and wiring.sensors[wired - 1] == TIED_HIGH:
        wired -= 1
    return (wired + 7) // 8 * 8


class _Chatter(NamedTuple):
    since: int
    first: bool

    def level(self, now: int) -> bool:
        return self.first != bool((now - self.since) // CHATTER_PERIOD % 2)


class HallSensors:
    """A sensor under each hole, which samples with a period and a phase of its own."""

    def __init__(
        self, clock: Clock, wiring: Wiring, random: Random, shortest: int, longest: int
    ) -> None:
        if shortest < 1:
            raise ValueError(f"a sensor's period is 1 ms or more, not {shortest}")
        if shortest > longest:
            raise ValueError(f"give the shortest period first, as in ({longest}, {shortest})")
        self._clock = clock
        # Even a draw from one value uses up the seed's numbers, and would move every phase.
        self._periods = {
            hole: shortest if shortest == longest else random.randint(shortest, longest)
            for hole in HOLES
        }
        self._full_level = bool(wiring.full_level)
        self._phases = {hole: random.randrange(self._periods[hole]) for hole in HOLES}
        self._length = length = _chain_length(wiring)
        self._bits = dict.fromkeys((*HOLES, TIED_LOW), 0)
        for index, name in enumerate(wiring.sensors[:length]):
            if name in self._bits:
                self._bits[name] |= 1 << (length - 1 - index)
        self._pulled_up = (1 << length) - 1 & ~self._bits[TIED_LOW]
        self.pegs: frozenset[str] = frozenset()
        self._sampled: set[str] = set()
        self._next_sample: dict[str, int] = {}
        self._stuck: dict[str, bool] = {}
        self._chatter: dict[str, _Chatter] = {}
        self._bridges: list[set[str]] = []
        self._levels: bytes | None = None

    def set_peg(self, hole: str, present: bool) -> None:
        now = self._disturb(hole)
        self.pegs = self.pegs | {hole} if present else self.pegs - {hole}
        if present == (hole in self._sampled):
            self._next_sample.pop(hole, None)
        else:
            period = self._periods[hole]
            self._next_sample[hole] = now + period - (now - self._phases[hole]) % period

    def stand(self, holes: Iterable[str]) -> None:
        pegs = frozenset(holes)
        self._disturb(*pegs)
        self.pegs = pegs
        self._sampled = set(pegs)
        self._next_sample.clear()

    def stick(self, hole: str, full: bool) -> None:
        self._disturb(hole)
        self._chatter.pop(hole, None)
        self._stuck[hole] = full

    def chatter(self, hole: str) -> None:
        now = self._disturb(hole)
        self._chatter[hole] = _Chatter(now, not self._reads_full(hole, now))
        self._stuck.pop(hole, None)

    def bridge(self, *holes: str) -> None:
        self._disturb(*holes)
        touching = [net for net in self._bridges if not net.isdisjoint(holes)]
        self._bridges = [net for net in self._bridges if net.isdisjoint(holes)]
        self._bridges.append(set(holes).union(*touching))

    def heal(self, hole: str) -> None:
        self._disturb(hole)
        self._stuck.pop(hole, None)
        self._chatter.pop(hole, None)
        for net in self._bridges:
            net.discard(hole)

    def is_quiet(self) -> bool:
        self._sample(self._clock())
        return not (self._next_sample or self._chatter)

    def levels(self) -> bytes:
        """The level on every parallel input of the chain, in the order of shifting out."""
        if self._levels is None or self._next_sample or self._chatter:
            now = self._clock()
            self._sample(now)
            if self._levels is None or self._chatter:
                self._levels = self._work_out_levels(now)
        return self._levels

    def _work_out_levels(self, now: int) -> bytes:
        failing = self._stuck.keys() | self._chatter.keys()
        full = (self._sampled - failing) | {h for h in failing if self._reads_full(h, now)}
        low = set(HOLES) - full if self._full_level else full
        for net in self._bridges:
            if not net.isdisjoint(low):
                low |= net
        high = self._pulled_up & ~sum(self._bits[hole] for hole in low)
        return high.to_bytes(self._length // 8)

    def _reads_full(self, hole: str, now: int) -> bool:
        if hole in self._chatter:
            return self._chatter[hole].level(now)
        return self._stuck.get(hole, hole in self._sampled)

    def _sample(self, now: int) -> None:
        for hole in [hole for hole, due in self._next_sample.items() if due <= now]:
            del self._next_sample[hole]
            self._sampled ^= {hole}
            self._levels = None

    def _disturb(self, *holes: str) -> int:
        """Catch up with the clock before these holes change, and return the time."""
        for hole in holes:
            if hole not in self._phases:
                raise ValueError(f"{hole!r} is not a hole; holes are named like T5, RH1 and RF4")
        now = self._clock()
        self._sample(now)
        self._levels = None
        return now


class Button:
    """Contacts that make and break again for up to LONGEST_BOUNCE ms after each change."""

    def __init__(self, clock: Clock, random: Random) -> None:
        self._clock = clock
        self._random = random
        self._down = False
        self._bounces: list[int] = []  # Those to come: an even number after each change.
        self._rests_at: int | None = None
        self._fault: bool | _Chatter | None = None

    def set_down(self, down: bool) -> None:
        if down != self._down:
            now = self._clock()
            moments = range(now + 1, now + LONGEST_BOUNCE + 1)
            self._down = down
            self._bounces = sorted(self._random.sample(moments, self._random.choice((2, 4))))
            self._rests_at = self._bounces[-1]

    def stick(self, down: bool) -> None:
        self._force(down)

    def chatter(self) -> None:
        self._force(_Chatter(self._clock(), not self.is_closed()))

    def heal(self) -> None:
        self._force(None)

    def is_closed(self) -> bool:
        if isinstance(self._fault, _Chatter):
            return self._fault.level(self._clock())
        if self._fault is not None:
            return self._fault
        while self._bounces and self._bounces[0] <= self._clock():
            del self._bounces[0]
        return self._down != (len(self._bounces) % 2 == 1)

    def has_rested(self, duration: int) -> bool:
        if isinstance(self._fault, _Chatter):
            return False
        return self._rests_at is None or self._clock() >= self._rests_at + duration

    def _force(self, fault: bool | _Chatter | None) -> None:
        now = self._clock()
        self._fault = fault
        self._rests_at = max([now, *self._bounces])

"""What can fail: the sensors that are not believed and how each earns its way back, and outages."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, HOLES, Colour, Move, Position
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES, PEGS_EACH

# Why there is the fault `link`. It is `other` for a wrong setting, a busy port, or if nobody knows.
LinkCause = Literal["cable", "firmware", "other"]


class Outage(StrEnum):
    BUTTON = "button"
    LINK = "link"
    STORAGE = "storage"


class SensorFault(Struct, frozen=True, omit_defaults=True):
    """One faulty hole; or, in a Home, `count` of several `holes` that all read `reads_full`.

    `spilt` is true if it was marked with so many others that a spill is the likelier cause.
    """

    holes: tuple[str, ...]
    count: int = 1
    reads_full: bool = False
    chatters: bool = False
    agreed_in: bool = False
    agreed_out: bool = False
    spilt: bool = False

    @property
    def is_located(self) -> bool:
        return len(self.holes) == 1

    @property
    def is_possible(self) -> bool:
        if self.is_located:
            return self.holes[0] in HOLES and self.count == 1
        in_one_home = any(set(self.holes) <= set(home) for home in HOME_HOLES.values())
        return in_one_home and 0 < self.count < len(self.holes)

    @property
    def name(self) -> str:
        return self.holes[0] if self.is_located else HOME[HOME_COLOUR[self.holes[0]]]

    def __str__(self) -> str:
        return self.name


Fault = SensorFault | Outage


def check_faults(faults: Iterable[SensorFault]) -> None:
    if not all(fault.is_possible for fault in faults):
        raise ValueError("a fault is neither one hole nor part of one Home")


class Faults(Struct, dict=True):
    """The faulty sensors. It never changes; a method with nothing to do returns the same object."""

    all: tuple[SensorFault, ...] = ()

    def __post_init__(self) -> None:
        check_faults(self.all)
        self.ignored = frozenset(fault.name for fault in self.all if fault.is_located)
        self.suspected = frozenset(hole for fault in self.all for hole in fault.holes)
        in_order = sorted(self.all, key=lambda fault: HOLES.index(fault.holes[0]))
        self.one_for_each_name = tuple({fault.name: fault for fault in in_order}.values())
        self.chattering = tuple(fault.name for fault in self.all if fault.chatters)
        self.has_spilt = any(fault.spilt for fault in self.all)
        self._last_ranges: tuple[frozenset[str], Mapping[Colour, tuple[int, int]]] | None = None

    def home_ranges(self, full: frozenset[str]) -> Mapping[Colour, tuple[int, int]]:
        """The fewest and the most pegs that each Home may hold, given its full holes."""
        if self._last_ranges is None or self._last_ranges[0] != full:
            self._last_ranges = full, {colour: self._home_range(colour, full) for colour in COLOURS}
        return self._last_ranges[1]

    def _home_range(self, colour: Colour, full: frozenset[str]) -> tuple[int, int]:
        fewest = most = len(full.intersection(HOME_HOLES[colour]) - self.ignored)
        for fault in self.all:
            if HOME_COLOUR.get(fault.holes[0]) == colour:
                if fault.reads_full and not fault.is_located:
                    fewest -= fault.count
                else:
                    most += fault.count
        return max(fewest, 0), min(most, PEGS_EACH)

    def hides(self, source: str) -> bool:
        """Whether a peg could leave this hole or Home unseen."""
        holes = HOME_HOLES[HOME_COLOUR[source]] if source in HOME_COLOUR else (source,)
        return not self.suspected.isdisjoint(holes)

    def with_hole(self, hole: str, chatters: bool = False) -> "Faults":
        if hole in self.ignored:
            return self
        return Faults((*self._narrowed({hole}), SensorFault((hole,), chatters=chatters)))

    def blaming(
        self, holes: Iterable[str], surplus: Mapping[Colour, int], senses: Senses, is_spill: bool
    ) -> "Faults":
        """Take these holes for faulty, and each Home that reads too many pegs or too few."""
        faults = self
        for hole in sorted(holes):
            faults = faults.with_hole(hole)
        for colour, count in surplus.items():
            faults = faults._with_home(colour, count, senses.full)
        if not is_spill:
            return faults

        def as_spilt(fault: SensorFault) -> SensorFault:
            return replace(fault, spilt=True, reads_full=fault.holes[0] in senses.full)

        return Faults(tuple(f if f in self.all else as_spilt(f) for f in faults.all))

    def _with_home(self, colour: Colour, surplus: int, full: frozenset[str]) -> "Faults":
        """Blame a Home for reading `surplus` pegs too many, or too few."""
        reads_full = surplus > 0
        holes = tuple(
            hole
            for hole in HOME_HOLES[colour]
            if (hole in full) == reads_full and hole not in self.ignored
        )
        same = [f for f in self.all if f.name == HOME[colour] and f.reads_full == reads_full]
        count = abs(surplus) + sum(fault.count for fault in same)
        others = (fault for fault in self.all if fault not in same)
        return Faults((*others, *_located(SensorFault(holes, count, reads_full))))

    def without(self, name: str) -> "Faults":
        """Trusting one of a Home's suspects leaves the others under suspicion."""
        left = self._or_same(fault for fault in self.all if fault.name != name)
        return left._or_same(left._narrowed({name}))

    def after_reading(self, full: frozenset[str]) -> "Faults":
        """Narrow down a Home's fault: a hole that now reads the other way cannot be stuck."""
        if self.suspected == self.ignored and not self.has_spilt:
            return self
        left = self._or_same(rest for fault in self.all for rest in _still_spilt(fault, full))
        working = {h for f in left.all for h in f.holes if (h in full) != f.reads_full}
        return left._or_same(left._narrowed(working))

    def agreeing_with(self, position: Position, full: frozenset[str]) -> "Faults":
        """Trust again whatever was marked in a spill, and now reads as the position has it."""
        owners = position.owners()

        def agrees(hole: str) -> bool:
            if colour := HOME_COLOUR.get(hole):
                return len(full.intersection(HOME_HOLES[colour])) == position.at_home(colour)
            return (hole in full) == (hole in owners)

        return self._or_same(f for f in self.all if not (f.spilt and agrees(f.holes[0])))

    def tested(self, move: Move, result: Position, senses: Senses, rolled_at: int) -> "Faults":
        """Note whether each faulty hole that an accepted move touched read as it should."""
        faults, full = self, senses.full
        ends = [(move.source, False), (move.target, True)]
        for end, went_in in ends + ([(HOME[move.captures], True)] if move.captures else []):
            if end not in HOME_COLOUR:
                faults = faults._noting(end, went_in, agrees=(end in full) == went_in)
                continue
            holes = HOME_HOLES[HOME_COLOUR[end]]
            agrees = len(full.intersection(holes)) == result.at_home(HOME_COLOUR[end])
            for hole in self.ignored.intersection(holes):
                took_part = senses.changed_at(hole) >= rolled_at and (hole in full) == went_in
                if took_part or not agrees:
                    faults = faults._noting(hole, went_in, agrees)
        return faults

    def _noting(self, hole: str, went_in: bool, agrees: bool) -> "Faults":
        """Note whether a faulty hole agreed with a move in or out; two in a row clear it."""
        faults = []
        for fault in self.all:
            if fault.name == hole and not fault.chatters:
                fault = replace(
                    fault,
                    agreed_in=agrees and (went_in or fault.agreed_in),
                    agreed_out=agrees and (not went_in or fault.agreed_out),
                )
            if not (fault.agreed_in and fault.agreed_out):
                faults.append(fault)
        return self._or_same(faults)

    def _narrowed(self, cleared: set[str]) -> list[SensorFault]:
        faults = []
        for fault in self.all:
            if fault.is_located:
                faults.append(fault)
            else:
                holes = tuple(hole for hole in fault.holes if hole not in cleared)
                faults.extend(_located(replace(fault, holes=holes)))
        return faults

    def _or_same(self, faults: Iterable[SensorFault]) -> "Faults":
        changed = tuple(faults)
        return self if changed == self.all else Faults(changed)


def _located(fault: SensorFault) -> list[SensorFault]:
    if len(fault.holes) > fault.count:
        return [fault]
    reads_full = fault.spilt and fault.reads_full
    return [SensorFault((hole,), 1, reads_full, spilt=fault.spilt) for hole in fault.holes]


def _still_spilt(fault: SensorFault, full: frozenset[str]) -> list[SensorFault]:
    """What is left of a fault once spilt pegs are back: each hole that has changed is one less."""
    if not fault.spilt:
        return [fault]
    unchanged = tuple(hole for hole in fault.holes if (hole in full) == fault.reads_full)
    count = fault.count - (len(fault.holes) - len(unchanged))
    return [replace(fault, holes=unchanged, count=count)] if count > 0 else []

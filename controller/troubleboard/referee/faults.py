"""What can fail: the sensors that are not believed and how each earns its way back, and outages."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, HOLES, Colour, Move, Position
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES, PEGS_EACH, PLACE

# Why there is the fault `link`. It is `other` for a wrong setting, a busy port, or if nobody knows.
LinkCause = Literal["cable", "firmware", "other"]


class Outage(StrEnum):
    BUTTON = "button"
    LINK = "link"
    STORAGE = "storage"


class SensorFault(Struct, frozen=True, omit_defaults=True):
    """One faulty hole; or, in a Home, `count` of several `holes` that all read `reads_full`."""

    holes: tuple[str, ...]
    count: int = 1
    reads_full: bool = False
    chatters: bool = False
    agreed_in: bool = False
    agreed_out: bool = False
    by_hold: bool = field(default=False, name="spilt")
    # Whether its hole or Home has changed since that hold, in a way that no move explains.
    has_changed: bool = False
    # If the hold counted a move, how many events the game had before it.
    taken_back_at: int | None = None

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
        return self.holes[0] if self.is_located else self.place

    @property
    def place(self) -> str:
        return PLACE[self.holes[0]]

    def is_marked_on(self, holes: frozenset[str]) -> bool:
        """Whether a hold marked it, and as one of these holes."""
        return self.by_hold and not holes.isdisjoint(self.holes)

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
        self,
        holes: frozenset[str],
        surplus: Mapping[Colour, int],
        full: frozenset[str],
        proven: frozenset[str],
        taken_back_at: int | None,
    ) -> "Faults":
        """A hold marks these holes, and each Home that reads too many pegs or too few.

        The sensors in `proven` are known to work.
        """
        faults = list(self.all)
        mark = SensorFault((), by_hold=True, taken_back_at=taken_back_at)
        faults += (replace(mark, holes=(hole,)) for hole in sorted(holes - proven))
        for colour, count in surplus.items():
            reads_full = count > 0
            suspects = (hole for hole in HOME_HOLES[colour] if (hole in full) == reads_full)
            if left := tuple(hole for hole in suspects if hole not in self.ignored | proven):
                same = [f for f in faults if f.name == HOME[colour] and f.reads_full == reads_full]
                total = abs(count) + sum(fault.count for fault in same)
                faults = [fault for fault in faults if fault not in same]
                faults += _located(replace(mark, holes=left, count=total, reads_full=reads_full))
        return self._or_same(faults)

    def without(self, name: str) -> "Faults":
        """Trusting one of a Home's suspects leaves the others under suspicion."""
        left = self.keeping(lambda fault: fault.name != name)
        return left._or_same(left._narrowed({name}))

    def keeping(self, is_kept: Callable[[SensorFault], bool]) -> "Faults":
        return self._or_same(filter(is_kept, self.all))

    def after_reading(self, full: frozenset[str], changed: frozenset[str]) -> "Faults":
        """A Home's suspect that now reads the other way is not stuck. A mark notes any change."""
        places = {PLACE[hole] for hole in changed}
        left = self._or_same(
            replace(fault, has_changed=True) if fault.by_hold and fault.place in places else fault
            for fault in self.all
            # That a hole in a Home has changed is all that it can do to agree with the game.
            if not (fault.by_hold and fault.name in changed and fault.name in HOME_COLOUR)
        )
        working = {h for f in left.all for h in f.holes if (h in full) != f.reads_full}
        return left._or_same(left._narrowed(working))

    def after_going_back(self, event_count: int) -> "Faults":
        """Drop the marks of the holds whose doing is undone, now that a game is so short again."""
        return self.keeping(lambda f: f.taken_back_at is None or f.taken_back_at < event_count)

    def in_another_game(self, set_up_by: frozenset[str] = frozenset()) -> "Faults":
        """Only the marks that let it start, on these holes, go if it is taken back."""
        return self._or_same(
            replace(fault, taken_back_at=0 if fault.is_marked_on(set_up_by) else None)
            for fault in self.all
        )

    def tested(self, move: Move, result: Position, senses: Senses, rolled_at: int) -> "Faults":
        """Note whether each faulty hole that an accepted move touched read as it should."""
        ends, full = {move.source: False, move.target: True}, senses.full
        if move.captures:
            ends[HOME[move.captures]] = True
        faults = self._or_same(
            replace(fault, has_changed=False) if fault.place in HOME_COLOUR.keys() & ends else fault
            for fault in self.all
        )
        for end, went_in in ends.items():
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
    return [replace(fault, holes=(hole,), count=1) for hole in fault.holes]

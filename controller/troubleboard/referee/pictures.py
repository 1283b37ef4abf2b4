"""The pictures that a game allows, and how far a reading is from each."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.colours import Peg, is_doubtful
from troubleboard.referee.faults import Faults
from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, Colour, Move, Position, after
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES, LANE

_HOME_HOLES: Final = frozenset(hole for holes in HOME_HOLES.values() for hole in holes)


class Picture(Struct, frozen=True):
    """An allowed picture, and the events that adopting it means. `pegs` fill a Home."""

    owners: Mapping[str, Colour]
    homes: Mapping[Colour, int]
    pegs: int
    events: tuple[Event, ...] = ()
    move: Move | None = None
    move_is_owed: bool = False
    may_clear: tuple[Colour, ...] = ()
    new_game: tuple[Colour, ...] = ()


class Difference(Struct, frozen=True):
    """What hands must do to make a picture. A hole to be lifted and placed counts once.

    `wrong`, `lift`, `place` and `surplus` are what the sensors show. `miscoloured` and `doubtful`
    are the holes that are rightly full, but whose peg has, or may have, the wrong colour.
    """

    picture: Picture
    wrong: int
    lift: frozenset[str]
    place: frozenset[str]
    surplus: Mapping[Colour, int]
    miscoloured: frozenset[str] = frozenset()
    doubtful: frozenset[str] = frozenset()

    @property
    def strays(self) -> frozenset[str]:
        return self.miscoloured | self.doubtful

    @property
    def size(self) -> int:
        """The wrong holes of every kind. A stray peg that crowds a Home is in `wrong` already."""
        crowding = sum(min(self._strays_in_home(c), n) for c, n in self.surplus.items() if n > 0)
        return self.wrong + len(self.strays) - crowding

    @property
    def only_missing(self) -> bool:
        is_crowded = any(count > 0 for count in self.surplus.values())
        return not (self.lift or self.miscoloured or is_crowded)

    @property
    def holes(self) -> frozenset[str]:
        """Every hole whose sensor could be the one that disagrees."""
        return self.lift.union(self.place, *(HOME_HOLES[colour] for colour in self.surplus))

    @property
    def home_surplus(self) -> dict[Colour, int]:
        """The surplus once the pegs of other colours have left the Homes."""
        counts = {c: self.surplus.get(c, 0) - self._strays_in_home(c) for c in COLOURS}
        return {colour: count for colour, count in counts.items() if count}

    @property
    def to_lift(self) -> list[str]:
        homes = [HOME[c] for c in COLOURS if self.surplus.get(c, 0) > 0 or self._strays_in_home(c)]
        return sorted(self.lift | self._to_change) + homes

    @property
    def to_place(self) -> dict[str, Colour]:
        """Each hole or Home that wants a peg, with the peg's colour."""
        holes = {hole: self.picture.owners[hole] for hole in sorted(self.place | self._to_change)}
        return holes | {HOME[c]: c for c, count in self.home_surplus.items() if count < 0}

    @property
    def _to_change(self) -> frozenset[str]:
        return self.strays - _HOME_HOLES

    def _strays_in_home(self, colour: Colour) -> int:
        return len(self.strays.intersection(HOME_HOLES[colour]))


@lru_cache(maxsize=1)
def allowed_pictures(game: Game) -> Sequence[Picture]:
    """The position as it stands, and then whatever else the open roll allows."""
    finished = game.position.finished

    def picture(position: Position, *adopting: Event, move: Move | None = None) -> Picture:
        owners = {hole: c for hole, c in position.owners().items() if c not in finished}
        homes = {colour: position.at_home(colour) for colour in COLOURS}
        is_owed = move is None and (game.phase == "move" or bool(adopting))
        return Picture(owners, homes, game.rules.pegs, adopting, move, is_owed, finished)

    if game.awaits_restoring:
        return [picture(game.position, events.Restored())]
    pictures = [picture(game.position)]
    roll = game.open_roll
    if roll is None or roll.die is None:
        return pictures
    retract: tuple[Event, ...] = () if roll is game else (events.Retracted(),)
    if retract:
        pictures.append(picture(roll.position, *retract))
    for move in roll.moves:
        if not retract or move != game.last_move:
            result = after(roll.position, roll.die, move, roll.rules)
            pictures.append(picture(result, *retract, events.Moved(roll.turn, move), move=move))
    return pictures


class SensedPicture:
    """One reading as the referee believes it: faulty holes left out, and Homes only counted."""

    def __init__(
        self, senses: Senses, faults: Faults, owners: Mapping[str, Colour], pegs: Mapping[str, Peg]
    ) -> None:
        self.full = senses.full - _HOME_HOLES - faults.ignored
        self.homes = faults.home_ranges(senses.full & _HOME_HOLES)
        self._faults, self._ignored, self._pegs = faults, faults.ignored, pegs
        self._accepted, self._senses = owners, senses

    def may_hold(self, hole: str, colour: Colour) -> bool:
        peg = self._pegs.get(hole)
        return not peg or colour in peg

    def fitting(self, pictures: Sequence[Picture]) -> list[Difference]:
        """Those that are right but for colour. A quick test saves working out most differences."""
        return [
            difference
            for picture in pictures
            if self._ignored or picture.may_clear or picture.owners.keys() == self.full
            if not (difference := self.difference(picture)).wrong
        ]

    def difference(self, picture: Picture) -> Difference:
        owners, full = picture.owners, self.full
        surplus = {}
        for colour, (fewest, most) in self.homes.items():
            wanted = picture.homes[colour]
            if colour in picture.may_clear:
                in_lane = [slot for slot in LANE[colour] if slot in full][-picture.pegs :]
                full = full.difference(in_lane)
                wanted = min(fewest, picture.pegs - len(in_lane))
            if not fewest <= wanted <= most:
                surplus[colour] = (fewest if fewest > wanted else most) - wanted
        swapped = [
            hole
            for hole, colour in self._accepted.items()
            if owners.get(hole, colour) != colour and hole in full
            if hole not in self._senses.seen_empty
        ]
        lift = full.difference(owners).union(swapped)
        place = frozenset(owners).difference(full, self._ignored).union(swapped)
        wrong = len(lift | place) + sum(map(abs, surplus.values()))
        if not self._pegs or picture.new_game or self._moves_pegs_unseen(picture):
            return Difference(picture, wrong, lift, place, surplus)
        return Difference(picture, wrong, lift, place, surplus, *self._by_colour(picture, swapped))

    def _moves_pegs_unseen(self, picture: Picture) -> bool:
        """Then the air does not hold what it seems to, and says nothing about colours."""
        if picture.move and self._faults.hides(picture.move.source):
            return True
        return any(picture.owners.get(hole) != self._accepted.get(hole) for hole in self._ignored)

    def _by_colour(
        self, picture: Picture, swapped: Sequence[str]
    ) -> tuple[frozenset[str], frozenset[str]]:
        """The miscoloured holes, and the doubtful ones."""
        # One step at a time: a peg is not asked for until the hole that wants it has been emptied.
        not_yet = [{picture.owners[hole]} for hole in swapped]
        move, senses = picture.move, self._senses
        if move and (senses.lifted_at(move.source) is None or not senses.has_landed(move)):
            move = None  # Its peg was not one of those in the air.
        mover = picture.owners[move.target] if move else None
        miscoloured, doubtful = set(), set()
        for hole, peg in self._pegs.items():
            wanted = HOME_COLOUR.get(hole) or picture.owners.get(hole)
            if not wanted or wanted in picture.may_clear or peg in not_yet:
                continue
            if not self.may_hold(hole, wanted):
                miscoloured.add(hole)
            elif is_doubtful(hole, peg, move, mover):
                doubtful.add(hole)
        return frozenset(miscoloured), frozenset(doubtful)

    def nearest_setup(self, pegs: int) -> Difference | None:
        """The way to the nearest set-up, or None until two Homes have a peg."""
        used = [colour for colour in COLOURS if self.homes[colour][1] > 0]
        if len(used) < 2:
            return None
        used.sort(key=lambda colour: -sum(self.homes[colour]))
        half_full = [c for c in used[2:] if self.homes[c][0] and sum(self.homes[c]) >= pegs]
        playing = tuple(colour for colour in COLOURS if colour in used[:2] + half_full)
        homes = {colour: pegs if colour in playing else 0 for colour in COLOURS}
        return self.difference(Picture({}, homes, pegs, new_game=playing))

"""The pictures that a game allows, and how far a reading is from each."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.faults import Faults
from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, Colour, Move, Position, after
from troubleboard.rules.holes import HOME, HOME_HOLES, LANE, PEGS_EACH

_HOME_HOLES: Final = frozenset(hole for holes in HOME_HOLES.values() for hole in holes)


class Picture(Struct, frozen=True):
    """An allowed picture, and the events that adopting it means."""

    owners: Mapping[str, Colour]
    homes: Mapping[Colour, int]
    events: tuple[Event, ...] = ()
    move: Move | None = None
    move_is_owed: bool = False
    may_clear: tuple[Colour, ...] = ()
    new_game: tuple[Colour, ...] = ()


class Difference(Struct, frozen=True):
    """What hands must do to make a picture. A hole to be lifted and placed counts once."""

    picture: Picture
    wrong: int
    lift: frozenset[str]
    place: frozenset[str]
    surplus: Mapping[Colour, int]

    @property
    def only_missing(self) -> bool:
        return not self.lift and all(count < 0 for count in self.surplus.values())

    @property
    def to_lift(self) -> list[str]:
        return sorted(self.lift) + [HOME[c] for c, count in self.surplus.items() if count > 0]

    @property
    def to_place(self) -> dict[str, Colour]:
        """Each hole or Home that wants a peg, with the peg's colour."""
        holes = {hole: self.picture.owners[hole] for hole in sorted(self.place)}
        return holes | {HOME[c]: c for c, count in self.surplus.items() if count < 0}


@lru_cache(maxsize=1)
def allowed_pictures(game: Game) -> Sequence[Picture]:
    """The position as it stands, and then whatever else the open roll allows."""
    finished = tuple(c for c in game.position.colours if game.position.has_finished(c))

    def picture(position: Position, *adopting: Event, move: Move | None = None) -> Picture:
        owners = {hole: c for hole, c in position.owners().items() if c not in finished}
        homes = {colour: position.at_home(colour) for colour in COLOURS}
        is_owed = move is None and (game.phase == "move" or bool(adopting))
        return Picture(owners, homes, adopting, move, is_owed, finished)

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
            result = after(roll.position, roll.die, move)
            pictures.append(picture(result, *retract, events.Moved(roll.turn, move), move=move))
    return pictures


class SensedPicture:
    """One reading as the referee believes it: faulty holes left out, and Homes only counted."""

    def __init__(self, senses: Senses, faults: Faults, owners: Mapping[str, Colour]) -> None:
        self.full = senses.full - _HOME_HOLES - faults.ignored
        self.homes = faults.home_ranges(senses.full & _HOME_HOLES)
        self._ignored = faults.ignored
        self._accepted, self._seen_empty = owners, senses.seen_empty

    def matching(self, pictures: Sequence[Picture]) -> list[Picture]:
        """Most pictures fail a quick test, which saves working out their `difference`."""
        return [
            picture
            for picture in pictures
            if self._ignored or picture.may_clear or picture.owners.keys() == self.full
            if not self.difference(picture).wrong
        ]

    def difference(self, picture: Picture) -> Difference:
        owners, full = picture.owners, self.full
        surplus = {}
        for colour, (fewest, most) in self.homes.items():
            wanted = picture.homes[colour]
            if colour in picture.may_clear:
                in_lane = full.intersection(LANE[colour])
                full -= in_lane
                wanted = min(fewest, PEGS_EACH - len(in_lane))
            if not fewest <= wanted <= most:
                surplus[colour] = (fewest if fewest > wanted else most) - wanted
        swapped = [
            hole
            for hole, colour in self._accepted.items()
            if owners.get(hole, colour) != colour and hole in full and hole not in self._seen_empty
        ]
        lift = full.difference(owners).union(swapped)
        place = frozenset(owners).difference(full, self._ignored).union(swapped)
        wrong = len(lift | place) + sum(map(abs, surplus.values()))
        return Difference(picture, wrong, lift, place, surplus)

    def nearest_setup(self) -> Difference | None:
        """The way to the nearest set-up, or None until two Homes have a peg."""
        used = [colour for colour in COLOURS if self.homes[colour][1] > 0]
        if len(used) < 2:
            return None
        used.sort(key=lambda colour: -sum(self.homes[colour]))
        half_full = [c for c in used[2:] if self.homes[c][0] and sum(self.homes[c]) >= PEGS_EACH]
        playing = tuple(colour for colour in COLOURS if colour in used[:2] + half_full)
        homes = {colour: PEGS_EACH if colour in playing else 0 for colour in COLOURS}
        return self.difference(Picture({}, homes, new_game=playing))

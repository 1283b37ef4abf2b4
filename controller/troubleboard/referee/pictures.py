"""The pictures that a game allows, and how far a reading is from each."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.belief import Belief
from troubleboard.referee.faults import Faults
from troubleboard.referee.next_game import LineUp, NextGame
from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, Colour, Move, Position, after
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES, LANE

_HOME_HOLES: Final = frozenset(hole for holes in HOME_HOLES.values() for hole in holes)


class Picture(Struct, frozen=True):
    """An allowed picture of the real pegs, and the events that adopting it means.

    `pegs` fill a Home. `new_game` is the line-up of a set-up.
    """

    owners: Mapping[str, Colour]
    homes: Mapping[Colour, int]
    pegs: int
    events: tuple[Event, ...] = ()
    move: Move | None = None
    move_is_owed: bool = False
    may_clear: tuple[Colour, ...] = ()
    new_game: LineUp | None = None

    def colour_in(self, hole: str) -> Colour | None:
        """The colour that a peg in this hole must have, if the hole may hold one."""
        return HOME_COLOUR.get(hole) or self.owners.get(hole)


class Difference(Struct, frozen=True):
    """What hands must do to make a picture.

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
    def too_many(self) -> int:
        return len(self.lift) + sum(count for count in self.surplus.values() if count > 0)

    @property
    def missing(self) -> int:
        return self.wrong - self.too_many

    @property
    def only_missing(self) -> bool:
        return not (self.too_many or self.miscoloured)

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
    finished = game.real_position.finished

    def picture(position: Position, *adopting: Event, move: Move | None = None) -> Picture:
        position = game.without_light(position)
        owners = {hole: c for hole, c in position.owners().items() if c not in finished}
        homes = {colour: position.at_home(colour) for colour in COLOURS}
        is_owed = move is None and (game.phase == "move" or bool(adopting))
        return Picture(owners, homes, game.rules.pegs, adopting, move, is_owed, finished)

    if game.awaits_restoring:
        return [picture(game.position, events.Restored())]
    pictures = [picture(game.position)]
    roll = game.open_roll
    if roll is None or roll.die is None or roll.light_is_to_move:
        return pictures
    retract: tuple[Event, ...] = () if roll is game else (events.Retracted(),)
    if retract:
        pictures.append(picture(roll.position, *retract))
    for move in roll.moves:
        if not retract or move != game.last_move:
            result = after(roll.position, roll.die, move, roll.rules)
            moved = events.Moved(roll.turn, move)
            pictures.append(picture(result, *retract, moved, move=game.by_hand(move)))
    return pictures


@lru_cache(maxsize=1)
def unfollowed_holes(game: Game | None) -> Mapping[str, Colour]:
    """A colour that has finished may do as it likes with its pegs, so they are not followed."""
    finished = game.real_position.finished if game else ()
    return {hole: colour for colour in finished for hole in HOME_HOLES[colour] + LANE[colour]}


class SensedPicture:
    """One reading as the referee believes it: faulty holes left out, and Homes only counted."""

    def __init__(self, senses: Senses, faults: Faults, belief: Belief, rolled_at: int) -> None:
        self.senses, self.faults, self.belief, self._rolled_at = senses, faults, belief, rolled_at
        self.full = senses.full - _HOME_HOLES - faults.ignored
        self.homes = faults.home_ranges(senses.full & _HOME_HOLES)

    @cached_property
    def proven(self) -> frozenset[str]:
        """The holes whose sensors have been seen to work since the roll."""
        return self.senses.gone_both_ways(self._rolled_at)

    def may_hold(self, hole: str, colour: Colour) -> bool:
        peg = self.belief.pegs.get(hole)
        return peg is not None and colour in peg.colours

    def fitting(self, pictures: Sequence[Picture]) -> list[Difference]:
        """Those that are right but for colour. A quick test saves working out most differences."""
        return [
            self._with_colours(difference)
            for picture in pictures
            if self.faults.ignored or picture.may_clear or picture.owners.keys() == self.full
            if not (difference := self._by_sensors(picture)).wrong
        ]

    def difference(self, picture: Picture) -> Difference:
        return self._with_colours(self._by_sensors(picture))

    def _by_sensors(self, picture: Picture) -> Difference:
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
        lift, place = (
            full.difference(owners),
            frozenset(owners).difference(full, self.faults.ignored),
        )
        wrong = len(lift) + len(place) + sum(map(abs, surplus.values()))
        return Difference(picture, wrong, lift, place, surplus)

    def ordinary_capture(self, picture: Picture) -> list[str]:
        """The holes of a capture's two pegs. It is usual to hold both, so neither is doubted."""
        move = picture.move
        if not move or not move.captures or move.target not in self.proven:
            return []
        both, pegs = {picture.owners[move.target], move.captures}, self.belief.pegs
        return [
            hole
            for hole in (move.target, *HOME_HOLES[move.captures])
            if (peg := pegs.get(hole)) and peg.colours <= both and move.source in peg.origins
        ]

    def _with_colours(self, difference: Difference) -> Difference:
        picture, pegs = difference.picture, self.belief.pegs
        unsure = {
            hole: wanted
            for hole, peg in pegs.items()
            if (wanted := picture.owners.get(hole) or HOME_COLOUR.get(hole))
            if wanted not in (peg.colours if len(peg.colours) == 1 else peg.believed)
            if wanted not in picture.may_clear and hole not in self.faults.ignored
        }
        if not unsure or picture.new_game:
            return difference
        # A peg that is believed to have another colour is as wrong as one that is known to.
        doubtful = frozenset(
            h for h, c in unsure.items() if c in pegs[h].colours and not pegs[h].believed
        )
        move = picture.move
        if move and move.target in doubtful and pegs[move.target].origins == {move.target}:
            doubtful -= {move.target}  # Whatever its colour, it was there before the move.
        miscoloured = frozenset(unsure) - doubtful
        if move and move.target in miscoloured:
            # One step at a time: the peg is not asked for until its target has been emptied.
            miscoloured -= {
                h for h in miscoloured - {move.target} if move.source in pegs[h].origins
            }
        doubtful = doubtful.difference(self.ordinary_capture(picture))
        return replace(difference, miscoloured=miscoloured, doubtful=doubtful)

    def homes_to_fill(self, pegs: int) -> tuple[Colour, ...]:
        """Those of the nearest set-up of two colours or more; none until two Homes have a peg."""
        used = [colour for colour in COLOURS if self.homes[colour][1] > 0]
        if len(used) < 2:
            return ()
        used.sort(key=lambda colour: -sum(self.homes[colour]))
        half_full = [c for c in used[2:] if self.homes[c][0] and sum(self.homes[c]) >= pegs]
        return tuple(colour for colour in COLOURS if colour in used[:2] + half_full)

    def setup(self, filled: tuple[Colour, ...], pegs: int, next_game: NextGame) -> Difference:
        """The way to the set-up in which these Homes are full."""
        homes = {colour: pegs if colour in filled else 0 for colour in COLOURS}
        return self.difference(Picture({}, homes, pegs, new_game=next_game.line_up(filled)))

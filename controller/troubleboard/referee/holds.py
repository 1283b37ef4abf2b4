"""What a hold means on a wrong board. It says "the pegs are right", which a toddler cannot know."""

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game, apply
from troubleboard.referee.belief import NOWHERE
from troubleboard.referee.judgement import NEARLY_SET_UP, Judgement
from troubleboard.referee.pictures import Difference
from troubleboard.rules import COLOURS, Colour
from troubleboard.rules.holes import HOME, HOME_HOLES


class ChangePlayers(Struct, frozen=True):
    events: tuple[Event, ...]


class Insist(Struct, frozen=True):
    """The pegs make `wrong.picture`, whatever the sensors of `holes` and of its Homes say."""

    wrong: Difference
    holes: frozenset[str]


def meaning_of_hold(
    judgement: Judgement, is_long: bool, was_fix_shown: bool
) -> ChangePlayers | Insist | None:
    """Nothing is believed before the players have been shown what looks wrong, except a set-up."""
    fix, game = judgement.fix, judgement.game
    if fix is None or judgement.is_packed_away:
        return None
    setup = judgement.nearest_setup if is_long else None
    if setup and setup.wrong > NEARLY_SET_UP:
        setup = None
    if setup and fix.picture.new_game:
        return _insisting(setup, judgement, is_long)
    if not was_fix_shown:
        return None
    racing = game.real_position.unfinished if game and judgement.in_progress else ()
    if game and racing and _missed(game, fix, judgement) == racing:
        if fix.wrong > 1:
            return None  # Everybody's pegs are off the board: a spill, or the end of the evening.
    elif game and (changes := _changes_of_players(game, fix, judgement)):
        return ChangePlayers(changes)
    if setup and setup.wrong < fix.wrong:  # The game is being given up for a new one.
        return _insisting(setup, judgement, is_long)
    return _insisting(_nearest(fix, judgement), judgement, is_long)


def _nearest(fix: Difference, judgement: Judgement) -> Difference:
    """A fix may lead back from a move in which a sensor failed.

    If all that is missing is the peg of one move, it has landed on a dead sensor.
    """
    others = map(judgement.sensed.difference, () if judgement.is_spilt else judgement.pictures)
    made = [each for each in others if each.picture.move and not each.miscoloured]
    landed = (
        each for each in made if each.wrong == 1 and each.picture.move == judgement.hands.move
    )
    return min([*landed, fix, *made], key=lambda each: each.wrong)


def _insisting(wrong: Difference, judgement: Judgement, is_long: bool) -> Insist | None:
    belief, move, holes = judgement.sensed.belief, wrong.picture.move, wrong.lift | wrong.place
    is_moved_by_hand = any(NOWHERE not in belief.pegs[hole].origins for hole in wrong.lift)
    if wrong.missing and (wrong.missing == wrong.too_many or is_moved_by_hand):
        return None  # Hands explain it.
    if not wrong.wrong and move and wrong.miscoloured == {move.target} and belief.air:
        holes = wrong.miscoloured  # The victim is Home, but was never seen to leave its hole.
    elif (wrong.wrong or wrong.size) > 1 and not is_long:
        return None
    return None if holes and holes <= judgement.sensed.proven else Insist(wrong, holes)


def _changes_of_players(game: Game, fix: Difference, judgement: Judgement) -> tuple[Event, ...]:
    if fix.picture.new_game or not game.is_contested:
        return ()
    if fix.picture.move and fix.wrong == 1:
        return ()  # A colour's only peg has landed where a sensor misses it.
    joiners = [colour for colour in COLOURS if _has_come(colour, game, judgement)]
    leavers = _missed(game, fix, judgement)
    gone = fix.missing - fix.too_many + sum(fix.surplus.get(colour, 0) for colour in joiners)
    if gone < sum(_pegs_missing(colour, fix) for colour in leavers):
        leavers = ()  # They are on the board, in other holes.
    changes: list[events.Joined | events.Left] = [*map(events.Joined, joiners)]
    after: Game | None = game
    for colour in leavers:
        if after and after.is_contested:
            changes.append(events.Left(colour))
            after = apply(after, changes[-1])
    return (*changes[:1], *(replace(change, with_last=True) for change in changes[1:]))


def _has_come(colour: Colour, game: Game, judgement: Judgement) -> bool:
    """Whether a new Home is full, and not with pegs that were carried there one by one."""
    (fewest, most), belief = judgement.sensed.homes[colour], judgement.sensed.belief
    if colour in game.position.colours or not 0 < fewest <= game.rules.pegs <= most:
        return False
    pegs = filter(None, map(belief.pegs.get, HOME_HOLES[colour]))
    return belief.is_spilt or all(peg.may_be_from(HOME[colour]) for peg in pegs)


def _missed(game: Game, fix: Difference, judgement: Judgement) -> tuple[Colour, ...]:
    """The colours with no peg in its place. One whose pegs all stand on faulty sensors is not."""
    sensed = judgement.sensed
    on_board = {colour for hole, colour in game.real_owners.items() if hole in sensed.full}
    missed = set(fix.to_place.values()) - on_board
    return tuple(c for c in game.position.unfinished if c in missed and not sensed.homes[c][0])


def _pegs_missing(colour: Colour, fix: Difference) -> int:
    on_track = sum(fix.picture.owners[hole] == colour for hole in fix.place)
    return on_track - fix.surplus.get(colour, 0)

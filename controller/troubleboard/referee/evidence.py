"""What a belief is made from, besides the readings, and what is saved to outlive a power cut."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.game.game import Game
from troubleboard.referee.belief import Belief, Cues
from troubleboard.referee.faults import Faults
from troubleboard.referee.fixes import Fixing
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.pictures import unfollowed_holes
from troubleboard.referee.senses import Hole
from troubleboard.rules import COLOURS, Colour
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES


class Evidence(Struct, frozen=True, omit_defaults=True):
    """It is of a game with `events` events, and of a board that read `full`."""

    events: int
    full: frozenset[Hole]
    belief: Belief
    fixing: Fixing = Fixing()

    def is_about(self, game: Game | None) -> bool:
        """It is not if it comes from a snapshot, or if an older release has played on since."""
        return self.events == (game.event_count if game else 0)


def is_worth_saving(saved: Evidence | None, judgement: Judgement, fixing: Fixing) -> bool:
    """Whether a power cut now would lose evidence. An ordinary move can be read again after it."""
    game, sensed = judgement.game, judgement.sensed
    full, faults = sensed.senses.full, sensed.faults
    if saved is None or not saved.is_about(game):
        saved = Evidence(0, full, presumed_belief(game, full))
    has_changed = judgement.in_progress and (saved.full ^ full) - faults.ignored
    if fixing != saved.fixing or (has_changed and not judgement.is_mid_move):
        return True
    cues = cues_for(judgement, fixing, was_dark=True)
    return saved.belief.after_the_dark(full, faults.suspected, cues) != sensed.belief


def presumed_belief(game: Game | None, full: frozenset[str]) -> Belief:
    """With no evidence, every peg is taken to have stood where the game has it."""
    if game is None:
        return Belief()
    owners = dict(game.real_owners)
    for colour in game.real_position.colours:
        holes = sorted(HOME_HOLES[colour], key=lambda hole: hole not in full)
        owners |= dict.fromkeys(holes[: game.position.at_home(colour)], colour)
    return Belief().after_accepting(owners)


def owners_of(game: Game | None, full: frozenset[str], faults: Faults) -> dict[str, Colour]:
    """The colour that belongs in each hole that holds a peg, if any does."""
    unfollowed, owners = unfollowed_holes(game), game.real_owners if game else {}
    known = {**owners, **HOME_COLOUR, **unfollowed}
    unseen = faults.ignored.intersection(owners).difference(unfollowed)
    return {hole: known[hole] for hole in sorted(full | unseen) if hole in known}


def cues_for(judgement: Judgement, fixing: Fixing, was_dark: bool) -> Cues:
    """What the game and the lights are saying, before a reading changes them."""
    cues, sensed = _cues_of(judgement.game, was_dark), judgement.sensed
    fix = judgement.fix if fixing.is_shown else None
    if fix:
        cues = replace(cues, asked=frozenset(fix.to_lift), wanted={**cues.wanted, **fix.to_place})
    if not sensed.faults.all:
        return cues
    hidden: dict[str, Colour] = {}
    if game := judgement.game:
        for move in game.real_moves:
            for place, colour in (move.source, game.turn), (move.target, move.captures):
                is_hidden = sensed.faults.hides(place)
                if (
                    colour
                    and is_hidden
                    and (place in HOME_COLOUR or sensed.may_hold(place, colour))
                ):
                    hidden[place] = colour
    for hole in judgement.unseen_lifts(fix.picture) if fix else ():
        hidden[hole] = min(sensed.belief.pegs[hole].colours)
    return replace(cues, hidden=hidden, wanted={**fixing.unseen_places, **cues.wanted})


@lru_cache(maxsize=2)
def _cues_of(game: Game | None, was_dark: bool) -> Cues:
    # Between games, people fill each Home with its own colour.
    homes = {} if game and game.phase != "over" else {HOME[c]: c for c in COLOURS}
    return Cues(
        playing=frozenset(game.real_position.colours if game else ()),
        wanted=homes,
        captures=tuple(move for move in game.real_moves if move.captures) if game else (),
        was_dark=was_dark,
        unfollowed=unfollowed_holes(game),
    )

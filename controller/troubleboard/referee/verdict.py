"""What the referee has to say about the pegs. It never changes, so any thread may read it."""

from collections.abc import Mapping

from msgspec import Struct

from troubleboard.referee.fixes import Fixing
from troubleboard.referee.holds import Insist, meaning_of_hold
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.next_game import LineUp
from troubleboard.referee.pictures import Difference
from troubleboard.referee.timing import Deadlines
from troubleboard.rules import Colour, Move


class Verdict(Struct, frozen=True, kw_only=True):
    """The defaults are those of a board that cannot see."""

    is_right: bool = False  # nothing is wrong, and nothing waits to be counted
    is_allowed: bool = False  # the pegs show a position, a move or a set-up
    is_settling: bool = False  # they show a move, which will count once they have stood
    is_at_rest: bool = False  # they have settled on the position, with no roll under way
    follows_the_game: bool = False  # its position still counts, and no other is set up
    in_hand: Move | None = None
    victim: Colour | None = None  # whose captured peg has yet to reach its Home

    fix: Difference | None = None
    capture_by_light: Move | None = None  # if the fix asks only for its victim, and is no mistake
    # What a fix asks of faulty holes and Homes. It cannot see a peg arrive, so `unseen_places`
    # lasts until the next pop or hold.
    unseen_lifts: frozenset[str] = frozenset()
    unseen_places: Mapping[str, Colour] = {}
    hold_helps: bool = False
    hold_counts_a_move: bool = False
    touched: frozenset[str] = frozenset()  # in a fix, the holes filled since the roll

    to_check: frozenset[str] = frozenset()
    new_doubts: frozenset[str] = frozenset()  # those of `to_check` that outrank any hint
    guesses: frozenset[str] = frozenset()  # those that nothing vouches for

    new_game: LineUp | None = None  # who a pop would start a game with
    new_pegs: int = 0  # and the pegs that each would have
    is_rematch: bool = False  # the pegs show both that set-up and the end of the last game
    lacking: tuple[Colour, ...] = ()  # the partners that a set-up waits for
    is_a_peg_short: bool = False  # some Homes of a set-up are


def verdict_on(
    judgement: Judgement, fixing: Fixing, pulsing: frozenset[str], due: Deadlines, now: int
) -> Verdict:
    """`pulsing` has the doubtful holes that people have been told of."""
    belief, ignored = judgement.sensed.belief, judgement.sensed.faults.ignored
    seen, set_up = judgement.seen, judgement.ready_to_start(now < due.celebration_ends)
    lacking = judgement.lacking if set_up else ()
    fix = judgement.fix if fixing.is_shown else None
    picture = judgement.likeliest
    is_news = bool(picture and picture.events)
    is_settled = bool(seen and not is_news) if judgement.game else fix is None
    is_settled = is_settled or judgement.hands.is_clearing_the_way
    in_hand = judgement.hands.move
    # A doubt is told once the other pegs are down, and not to somebody who is in mid-capture.
    is_thinking = in_hand and not in_hand.captures and belief.air and belief.air[0].is_doubtful
    pulsing = belief.doubtful if is_thinking else pulsing and pulsing & belief.doubtful
    doubts = pulsing.union(seen.doubtful if seen else ()) - ignored
    touched = belief.touched - ignored if fix or fixing.is_checking else frozenset()
    held = meaning_of_hold(judgement, is_long=True, was_fix_shown=True) if fix else None
    return Verdict(
        is_right=(not judgement.needs_fix or judgement.is_packed_away) and not is_news,
        is_allowed=bool(picture or set_up),
        is_settling=bool(seen and is_news),
        is_at_rest=is_settled and now >= max(due.picture_settles, due.may_pop_again),
        follows_the_game=bool(judgement.pictures) and not set_up,
        in_hand=in_hand and judgement.hands.move_as_played,
        victim=judgement.hands.victim,
        fix=fix,
        capture_by_light=judgement.capture_by_light if fix else None,
        unseen_lifts=judgement.unseen_lifts(fix.picture) if fix else frozenset(),
        unseen_places=fixing.unseen_places,
        hold_helps=held is not None,
        hold_counts_a_move=isinstance(held, Insist) and held.wrong.picture.move is not None,
        touched=touched,
        to_check=doubts | touched if fixing.is_checking else doubts,
        new_doubts=doubts if now < due.doubt_is_old else frozenset(),
        guesses=doubts and frozenset(hole for hole in doubts if belief.pegs[hole].is_a_guess),
        new_game=set_up.new_game if set_up and not lacking else None,
        new_pegs=set_up.pegs if set_up else 0,
        is_rematch=bool(set_up and seen),
        lacking=lacking,
        is_a_peg_short=judgement.is_a_peg_short,
    )

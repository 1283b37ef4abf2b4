"""The fix on show: what is remembered of it, and how long a wrong board waits for one."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.times import FOREVER
from troubleboard.game.events import Event
from troubleboard.referee.belief import Cues, Landing
from troubleboard.referee.judgement import NEARLY_SET_UP, Judgement
from troubleboard.referee.pictures import Difference, Picture
from troubleboard.referee.timing import Deadlines
from troubleboard.rules import Colour
from troubleboard.rules.holes import PLACE


class Fixing(Struct, frozen=True, omit_defaults=True):
    is_shown: bool = False
    # The events of the picture that it leads to. None while that is still to be chosen.
    goal: tuple[Event, ...] | None = None
    # From a fix until the next roll, players are asked to check the holes that were touched.
    is_checking: bool = False
    # The faulty holes and Homes that it has asked a peg into, since the last pop or hold.
    unseen_places: dict[str, Colour] = {}

    def aimed_at(self, picture: Picture, unseen_places: Mapping[str, Colour]) -> "Fixing":
        places = self.unseen_places | dict(unseen_places)
        wanted = {place: c for place, c in places.items() if picture.colour_in(place) == c}
        return replace(self, goal=picture.events, unseen_places=wanted)

    def after_changes(
        self, lifted: Iterable[str], placed: Iterable[str], cues: Cues, recent: Iterable[Landing]
    ) -> "Fixing":
        """It keeps its goal for as long as it is obeyed. A lift belongs to the recent landings."""
        is_obeyed = (
            all(PLACE[hole] in cues.asked for hole in lifted)
            and all(PLACE[hole] in cues.wanted for hole in placed)
            and all(PLACE[landing.hole] in landing.cues.wanted for landing in recent)
        )
        return self if is_obeyed else self.without_goal()

    def without_goal(self) -> "Fixing":
        return replace(self, goal=None)

    def vouched_for(self) -> "Fixing":
        """A pop or a hold says that the faulty holes have their pegs."""
        return replace(self, unseen_places={})

    def ended(self) -> "Fixing":
        return Fixing(is_checking=self.is_checking, unseen_places=self.unseen_places)


def shows_at(fix: Difference, judgement: Judgement, due: Deadlines) -> int:
    """When a fix appears, if the pegs stay as they are."""
    if judgement.in_progress:
        if not judgement.is_spilt and judgement.hands.is_counting:
            return due.fix_if_counting
        is_no_mistake = fix.only_missing and not judgement.is_spilt and judgement.hands.is_thinking
    else:
        # Between games, people clear the board and fill the Homes in their own time.
        is_filling_a_home = any(count > 0 for count in fix.surplus.values())
        is_no_mistake = judgement.game is not None or fix.wrong > NEARLY_SET_UP or is_filling_a_home
    if is_no_mistake:
        return FOREVER
    return due.fix_if_missing if fix.only_missing else due.fix_if_wrong

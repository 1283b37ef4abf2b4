"""Whether the cable works, which sensors a hold has marked, and which flicker."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from msgspec import Struct, field

from troubleboard.config.times import FOREVER, NEVER, Times
from troubleboard.game import events
from troubleboard.game.events import Change
from troubleboard.game.game import Game
from troubleboard.referee.faults import Faults, LinkCause, SensorFault
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.pictures import Difference
from troubleboard.referee.senses import Hole, Senses
from troubleboard.rules import Move
from troubleboard.rules.holes import HOME_COLOUR, HOME_HOLES
from troubleboard.rules.moves import counted_holes

# A slow flicker looks like a child who fidgets with a peg. So each change of a hole adds to its
# unrest, by how hard it is to explain with a hand, until the hole has rested or a move has used it.
_A_PEG_THAT_MAY_MOVE: Final = 1
_ANY_OTHER_PEG: Final = 2
_A_PEG_FROM_NOWHERE: Final = 5
_SUSPECT: Final = 6
_FAULTY: Final = 24


class SensorHealth(Struct):
    faults: Faults = field(default_factory=Faults)
    link_lost_to: LinkCause | None = None
    link_back_at: int = NEVER
    unrest: dict[Hole, int] = {}
    just_marked: frozenset[Hole] = frozenset()  # by a hold that is the last thing to have happened

    def lose_link(self, cause: LinkCause) -> None:
        self.link_lost_to = cause

    def regain_link(self, now: int) -> None:
        self.link_lost_to, self.link_back_at = None, now

    # Marks that a hold has made.

    def blame(self, wrong: Difference, holes: frozenset[str], judgement: Judgement) -> None:
        """Mark these holes, and the Homes that read wrongly."""
        before, game, picture, sensed = self.faults, judgement.game, wrong.picture, judgement.sensed
        count = game.event_count + len(picture.events) - 1 if game and picture.move else None
        self.faults = before.blaming(holes, wrong.surplus, sensed.senses.full, sensed.proven, count)
        self.just_marked = self.faults.suspected - before.suspected

    @property
    def can_unmark(self) -> bool:
        return bool(self.just_marked) and self.without_last_marks is not self.faults

    @property
    def without_last_marks(self) -> Faults:
        return self.faults.keeping(lambda fault: not fault.is_marked_on(self.just_marked))

    def note_changes(self, full: frozenset[str], changed: frozenset[str]) -> None:
        self.faults = self.faults.after_reading(full, changed)

    def release_marks(self, agrees: Callable[[SensorFault], bool]) -> None:
        """A mark goes once its sensor has been seen to change, and agrees with the game."""
        self.faults = self.faults.keeping(lambda fault: not (fault.has_changed and agrees(fault)))

    def note_event(self, change: Change, game: Game | None) -> None:
        """A mark also goes with the move that its hold counted, or the game that it let start."""
        faults = self.faults
        match change:
            case events.Restored():
                return
            case events.Retracted() | events.Undone() | events.TakenBack() if game:
                earlier = game.taken_back() if change == events.TakenBack() else game.undone()
                faults = faults.after_going_back(earlier.event_count) if earlier else faults
            case events.Reopened(number=None):
                faults = faults.after_going_back(0).in_another_game()
            case events.Reopened() | events.Started():
                faults = faults.in_another_game(self.just_marked)
        self.faults, self.just_marked = faults, frozenset()

    def note_move(self, move: Move, game: Game, senses: Senses, rolled_at: int) -> None:
        """It tests the faulty holes that it touched, and accounts for the changes on its way."""
        self.faults = self.faults.tested(move, game.position, senses, rolled_at)
        way = counted_holes(game.owners[move.target], move, game.die or 0)
        for hole in (move.source, *way, move.target):
            self.unrest.pop(hole, None)

    # Sensors that flicker.

    def check_reading(
        self, senses: Senses, changed: frozenset[str], game: Game | None, in_air: int, times: Times
    ) -> None:
        """`in_air` is how many pegs were, before these holes changed."""
        movable, placed = movable_holes(game), changed & senses.full
        from_nowhere = placed if len(placed) > in_air + len(changed - placed) else ()
        for hole in sorted(changed):
            weight = _A_PEG_THAT_MAY_MOVE if hole in movable else _ANY_OTHER_PEG
            has_rested = senses.rest_before_change(hole) > times.chatter_window
            earlier = 0 if has_rested else self.unrest.get(hole, 0)
            unrest = earlier + (_A_PEG_FROM_NOWHERE if hole in from_nowhere else weight)
            self.unrest[hole] = min(unrest, _FAULTY)
            # A player may think with a peg for any time, and no pop is due meanwhile.
            is_flicker = unrest >= _FAULTY and hole not in movable
            if is_flicker or senses.chatters(hole, times.chatter_window):
                self.faults = self.faults.with_hole(hole, chatters=True)

    def may_be_flicker(self, fix: Difference | None, senses: Senses, since: int) -> bool:
        """Whether the one wrong hole was restless `since` then, and so may soon be right again."""
        if fix is None or fix.wrong != 1:
            return False
        return any(
            self.unrest.get(hole, 0) >= _SUSPECT and senses.changed_at(hole) >= since
            for hole in fix.holes - self.faults.ignored
        )

    def next_calm(self, senses: Senses, times: Times) -> int:
        """When a chattering hole will next be trusted again, if each stays as it is."""
        if not self.faults.chattering:
            return FOREVER
        return min(self._calm_at(hole, senses, times) for hole in self.faults.chattering)

    def without_the_calm(self, senses: Senses, times: Times, now: int) -> Faults:
        return self.faults.keeping(
            lambda fault: not fault.chatters or now < self._calm_at(fault.name, senses, times)
        )

    def _calm_at(self, hole: str, senses: Senses, times: Times) -> int:
        return max(senses.changed_at(hole), self.link_back_at) + times.chatter_recovery


@lru_cache(maxsize=1)
def movable_holes(game: Game | None) -> frozenset[str]:
    """The holes of the pegs that could make the move that is owed."""
    sources = [move.source for move in game.real_moves] if game else []
    homes = (HOME_HOLES[HOME_COLOUR[source]] for source in sources if source in HOME_COLOUR)
    return frozenset(sources).union(*homes)

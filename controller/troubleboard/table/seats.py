"""Who sits where in the game under way, and when a computer's seat has something to do."""

from collections.abc import Iterable

from msgspec import Struct

from troubleboard.config.keys import Setting
from troubleboard.config.times import FOREVER
from troubleboard.game.events import Seated
from troubleboard.game.game import Game
from troubleboard.referee.referee import Referee
from troubleboard.rules import COLOURS, Colour
from troubleboard.table.notices import MoveWanted


class Seats(Struct, frozen=True):
    """The seats whose names, and those whose computer players, a change of settings is about."""

    names: tuple[Colour, ...] = COLOURS
    computers: tuple[Colour, ...] = COLOURS

    @classmethod
    def changed(cls, old: Seated, new: Seated) -> "Seats":
        return cls(
            tuple(c for c in COLOURS if old.names.get(c) != new.names.get(c)),
            tuple(c for c in COLOURS if old.computers.get(c) != new.computers.get(c)),
        )

    @classmethod
    def newly_taken(cls, old: Seated, new: Seated) -> "Seats":
        changed = cls.changed(old, new)
        return cls(
            tuple(c for c in changed.names if c in new.names),
            tuple(c for c in changed.computers if c in new.computers),
        )

    @classmethod
    def named_in(cls, settings: Iterable[Setting]) -> "Seats":
        named = {(setting.section, setting.name) for setting in settings}
        return cls(
            tuple(c for c in COLOURS if ("names", c) in named),
            tuple(c for c in COLOURS if ("computers", c) in named),
        )

    def reseated(self, game: Game, wanted: Seated) -> Seated:
        """A seat that has finished keeps its player: a new name there is for the next game."""

        def source(colour: Colour, changing: tuple[Colour, ...]) -> Seated:
            is_settled = colour in game.places or game.position.has_finished(colour)
            return wanted if colour in changing and not is_settled else game.seating

        return Seated(
            {c: name for c in COLOURS if (name := source(c, self.names).names.get(c))},
            {c: level for c in COLOURS if (level := source(c, self.computers).computers.get(c))},
            game.seating.guests,
        )


class ComputerTurns(Struct):
    asked_about: int | None = None

    def next_pop(self, referee: Referee) -> int:
        """When a computer's pause ends, on a board at rest; FOREVER unless it is to pop."""
        game = referee.game
        is_to_pop = game and game.is_computers_turn and game.phase in ("rolloff", "pop")
        if not is_to_pop:
            return FOREVER
        since = max(referee.last_at.changed, referee.last_at.rolled, referee.last_at.landed)
        return since + referee.settings.times.computer_pause

    def open_choice(self, game: Game | None, revision: int) -> MoveWanted | None:
        """The choice that a computer owes, unless it has been asked for already."""
        if game and game.is_computers_turn and game.phase == "move" and game.chosen is None:
            return None if revision == self.asked_about else MoveWanted(game, revision)
        return None

"""One thing that the voice might say, and the names that go into it."""

from collections.abc import Mapping
from enum import Flag, auto
from typing import NamedTuple

from troubleboard.prompts.catalogues import Catalogue, load_catalogue
from troubleboard.rules import Colour
from troubleboard.table.view import View


class Manner(Flag):
    PLAIN = 0
    HELP = auto()  # It is said under `voice = "help"` too.
    URGENT = auto()  # It cuts into a lasting line.
    LASTING = auto()  # Once begun it may finish, since it stays true when its moment has passed.
    LESSON = auto()  # It is said once in a game.


class Line(NamedTuple):
    """A topic is spoken of once for each `about`, when its line has been true for `wait_ms`."""

    topic: str
    about: object
    key: str
    values: Mapping[str, object] = {}
    manner: Manner = Manner.PLAIN
    wait_ms: int = 0

    def text(self, words: Catalogue) -> str:
        text = words.text(f"say.{self.key}", **self.values)
        return text[:1].upper() + text[1:]


class Names:
    """Whatever is heard goes by a seat's paint, which need not be the seat's own name."""

    def __init__(self, view: View) -> None:
        self.words = load_catalogue(view.settings.sound.language)
        self._paint = view.settings.lights.paint
        seating = view.game.seating if view.game and not view.new_game else view.settings.seating
        self._names = seating.names
        self._playing = view.new_game or (view.game.position.colours if view.game else ())

    def colour(self, seat: Colour) -> str:
        return self.words.text(f"colour.{self._paint(seat)}")

    def peg(self, seat: Colour) -> str:
        return self.words.text(f"peg.{self._paint(seat)}")

    def seat(self, seat: Colour) -> str:
        return self.words.text(f"say.seat.{self._paint(seat)}")

    def player(self, seat: Colour, together: tuple[Colour, ...] = ()) -> str:
        """With the colour, if the name has another that is not spoken of `together` with it."""
        name = self._names.get(seat, "")
        if not any(map(str.isalnum, name)):  # It is all emoji or punctuation.
            return self.seat(seat)
        others = (other for other in self._playing if other not in (seat, *together))
        if any(self._names.get(other, "").casefold() == name.casefold() for other in others):
            return self.words.text("say.nameAndColour", name=name, colour=self.colour(seat))
        return name

    def players(self, seats: tuple[Colour, ...]) -> str:
        return self.words.listed(dict.fromkeys(self.player(seat, seats) for seat in seats))

"""A prompt in the voice's words."""

from collections.abc import Sequence
from functools import cache

from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.prompts.prompt import Prompt, Values, wider_keys
from troubleboard.rules import Colour
from troubleboard.table.view import View


def can_say(key: str) -> bool:
    return _entry_for(key) is not None


def sentence_for(prompt: Prompt, view: View) -> str:
    """The sentence for a prompt that the voice can say."""
    entry = _entry_for(prompt.key)
    assert entry
    text = _Blanks(prompt.values, view).filled(entry)
    return text[:1].upper() + text[1:]


@cache
def _entry_for(key: str) -> str | None:
    entries = (f"say.{each}" for each in wider_keys(key))
    return next((entry for entry in entries if entry in load_catalogue("en")), None)


class _Blanks:
    """The words for each blank. A colour goes by its seat's paint, whatever the seat's name."""

    def __init__(self, values: Values, view: View) -> None:
        self._values, self._paint = values, view.settings.lights.paint
        self._catalogue = load_catalogue(view.settings.sound.language)
        game, new_game = view.game, None if view.verdict.is_rematch else view.verdict.new_game
        self._names = (new_game or game or view.settings).seating.names
        self._playing = new_game.colours if new_game else game.position.colours if game else ()

    def filled(self, entry: str) -> str:
        return self._catalogue[entry].format_map(self)

    def __getitem__(self, blank: str) -> str:
        values, listed = self._values, self._catalogue.listed
        match blank:
            case "player" | "roller" | "victim":
                return self._player(values[blank])
            case "players":
                return listed(map(self._player, values[blank]))
            case "winners":
                side = values[blank]
                return listed(dict.fromkeys(self._player(seat, side) for seat in side))
            case "seat":
                return self._painted("say.seat", values[blank])
            case "colour" | "peg":
                return self._painted(blank, values["colour"])
            case "playerColour":
                return self._painted("colour", values["player"])
            case "die":
                return str(values[blank])
            case "faces":
                return listed(values[blank], "say.or")
            case "pegs":
                return self.filled(f"pegs.{values[blank]}")
            case "rule":
                return self.filled(f"barred.{values[blank]}")
            case "obstacle" | "outcome":
                return self.filled(f"say.{blank}.{values[blank]}")
        raise KeyError(blank)

    def _painted(self, section: str, seat: Colour) -> str:
        return self._catalogue[f"{section}.{self._paint(seat)}"]

    def _player(self, seat: Colour, together: Sequence[Colour] = ()) -> str:
        """A player's name, with the colour if a namesake plays who is not named `together`."""
        name = self._names.get(seat, "")
        if not any(map(str.isalnum, name)):  # It is all emoji or punctuation.
            return self._painted("say.seat", seat)
        others = (other for other in self._playing if other not in (seat, *together))
        if any(self._names.get(other, "").casefold() == name.casefold() for other in others):
            colour = self._painted("colour", seat)
            return self._catalogue["say.nameAndColour"].format(name=name, colour=colour)
        return name

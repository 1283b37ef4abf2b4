"""The words in which a prompt is said this time, and the recordings of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from troubleboard.config.settings import SpeakerSettings
from troubleboard.prompts.catalogues import Catalogue, load_catalogue
from troubleboard.prompts.prompt import Prompt
from troubleboard.prompts.sentences import Cast, entry_for, sentences_for
from troubleboard.sound.output import Utterance, plain
from troubleboard.table.view import View
from troubleboard.themes.sounds import file_name
from troubleboard.themes.theme import theme_named

_PLAINER: Final = {
    "rolled.owed.six": "rolled",
    "rolled.owed.sixAgain": "rolled",
    "captured.revenge": "captured",
}


class Wording(NamedTuple):
    utterance: Utterance
    recordings: tuple[str, ...]  # as a page fetches them
    picks: dict[str, int]  # the wording of each entry that it uses


class Wordings:
    """An entry's wordings take turns, so that none comes twice running."""

    def __init__(self, speaker: SpeakerSettings) -> None:
        self._speaker = speaker
        self._next = Counter[str]()

    def offers(self, prompt: Prompt, view: View) -> Iterator[Wording]:
        """The wording whose turn it is, and then the others but the last that was said."""
        theme, language = theme_named(view.settings.lights.theme), view.settings.sound.language
        catalogue, entry = theme.catalogue(language), _entry(prompt, view)
        count = len(catalogue[entry])
        for skipped in range(max(count - (entry in self._next), 1)):
            yield self._wording(prompt, view, catalogue, {entry: self._next[entry] + skipped})

    def note_said(self, wording: Wording) -> None:
        for entry, pick in wording.picks.items():
            self._next[entry] = pick + 1

    def _wording(
        self, prompt: Prompt, view: View, catalogue: Catalogue, picks: dict[str, int]
    ) -> Wording:
        def worded(cast: Cast) -> list[str]:
            return sentences_for(entry, prompt.values, catalogue, cast, pick)

        def pick(key: str) -> int:
            return picks.setdefault(key, self._next[key])

        (entry,), look, language = picks, view.settings.lights, view.settings.sound.language
        said = by_colour = worded(Cast(look.paint))
        if self._speaker.piper_voice(language):
            said = worded(_cast_with_names(view))
        found = (theme_named(look.theme).recording(language, each) for each in by_colour)
        utterance = Utterance(
            plain(" ".join(said)), tuple(filter(None, found)), language, view.volume
        )
        return Wording(utterance, tuple(f"{language}/{file_name(s)}" for s in by_colour), picks)


def plainest_words(prompt: Prompt, view: View) -> str:
    """The default theme's first wording, with the players' names. A script can count on it."""
    catalogue, cast = load_catalogue(view.settings.sound.language), _cast_with_names(view)
    entry = _entry(prompt, view)
    return " ".join(sentences_for(_PLAINER.get(entry, entry), prompt.values, catalogue, cast))


def _entry(prompt: Prompt, view: View) -> str:
    look = view.settings.lights
    entry = entry_for(prompt.key, theme_named(look.theme).names_lights_by_rhythm(look.palette))
    assert entry
    return entry


def _cast_with_names(view: View) -> Cast:
    game, new_game = view.game, None if view.verdict.is_rematch else view.verdict.new_game
    names = (new_game or game or view.settings).seating.names
    playing = new_game.colours if new_game else game.position.colours if game else ()
    # Somebody who is not playing keeps a name, unless that would make a player's ambiguous.
    taken = {names[colour].casefold() for colour in playing if colour in names}
    kept = {c: name for c, name in names.items() if c in playing or name.casefold() not in taken}
    return Cast(view.settings.lights.paint, kept)

"""A theme, as the lights, the voice and the page use it."""

import logging
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from troubleboard.config.settings import BUILT_IN_THEMES
from troubleboard.errors import InputError
from troubleboard.lights.styles import LightTheme, name_of
from troubleboard.prompts.catalogues import Catalogue, load_catalogue
from troubleboard.themes.file import FILE_NAME, ThemeError, ThemeFile, parsed
from troubleboard.themes.sounds import Recording, Sound, file_name

DEFAULT_THEME: Final = "default"
DEFAULT_FOLDER: Final = Path(__file__).with_name(DEFAULT_THEME)
# Beside each language's recordings. It has the length of each, and a checksum of how it was made.
INDEX: Final = "lengths.json"

_log = logging.getLogger(__name__)


class Theme(NamedTuple):
    lights: LightTheme
    effects: Mapping[str, Sound]
    sentences: Mapping[str, Catalogue]  # its own, by language
    recordings: Mapping[tuple[str, str], Recording]  # its own, by language and file name

    def catalogue(self, language: str) -> Catalogue:
        return {**load_catalogue(language), **self.sentences.get(language, {})}

    def recording(self, language: str, sentence: str) -> Recording | None:
        """`sentence` may be its file's name."""
        name = file_name(sentence)
        if own := self.recordings.get((language, name)):
            return own
        ms = _lengths(language).get(name)
        return Recording(DEFAULT_FOLDER / language / f"{name}.mp3", ms, True) if ms else None

    def names_lights_by_rhythm(self, palette: str) -> bool:
        """It does so where the eye could not find a light by the name of its colour."""
        colours, usual = self.lights.palettes[palette], theme_named(DEFAULT_THEME).lights.styles
        return (
            palette == "colour-blind"
            or any(name_of(tint) != name for name, tint in colours.items())
            or any(
                self.lights.styles[name].colour != usual[name].colour
                for name in ("lift", "place", "capture", "target", "path", "choice")
            )
        )


@lru_cache(maxsize=8)
def theme_named(name: str) -> Theme:
    """A built-in theme, or that in a folder. A bad one is logged, and the default stands in."""
    try:
        return load_theme(name)
    except InputError as error:
        _log.warning("Playing with the default theme: %s", error)
        return load_theme(DEFAULT_THEME)


def load_theme(name: str) -> Theme:
    """Raises ThemeError."""
    default = _built_in_tables(DEFAULT_THEME)
    if name in BUILT_IN_THEMES:
        return _theme_of(parsed(default, {} if name == DEFAULT_THEME else _built_in_tables(name)))
    from troubleboard.themes import own_folder

    folder = own_folder.folder_named(name, BUILT_IN_THEMES)
    try:
        theme = _theme_of(parsed(default, own_folder.read_tables(folder)))
        effects, recordings = own_folder.read_recordings(folder, theme.effects)
        theme = theme._replace(effects={**theme.effects, **effects}, recordings=recordings)
        own_folder.check_sentences(theme.sentences, theme.recordings, theme.recording)
    except InputError as error:
        raise ThemeError.at(f"the theme {folder}", error) from None
    return theme


def _built_in_tables(name: str) -> dict[str, object]:
    return tomllib.loads((DEFAULT_FOLDER.with_name(name) / FILE_NAME).read_text("utf-8"))


def _theme_of(file: ThemeFile) -> Theme:
    return Theme(file.lights, file.effects, file.sentences, {})


@cache
def _lengths(language: str) -> dict[str, int]:
    index = msgspec.json.decode((DEFAULT_FOLDER / language / INDEX).read_bytes())
    return {name: ms for name, (ms, _) in index.items()}

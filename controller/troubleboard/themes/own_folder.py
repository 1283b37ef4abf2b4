"""Reading a family's own theme, and checking that it can play all that it says."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Final, get_args

from troubleboard.config.file import parse_toml, read_limited
from troubleboard.config.settings import Language
from troubleboard.errors import InputError, quoted
from troubleboard.files import typed_path
from troubleboard.prompts.catalogues import Catalogue, load_catalogue
from troubleboard.prompts.sentences import every_sentence, is_only_a_part, values_used_by
from troubleboard.themes.file import FILE_NAME, ThemeError
from troubleboard.themes.sounds import Recording, SoundError, decoded, file_name, length_ms

# The last are what phones record. They cannot be played, and so must not be passed over in silence.
_ENDINGS: Final = (".wav", ".mp3", ".flac", ".ogg", ".m4a", ".aac", ".opus")
_LARGEST_FILE: Final = 20 * 2**20
_MOST_FILES: Final = 1000  # in each folder
_MOST_BLANKS: Final = 3  # in a sentence, since each multiplies the recordings that it needs

Recordings = Mapping[tuple[str, str], Recording]


def folder_named(name: str, built_in: Collection[str]) -> Path:
    folder = typed_path(name)
    if not name or not os.path.isdir(folder):  # noqa: PTH112  Path's own raises if it is closed.
        remedy = f"set lights.theme to {', '.join(built_in)} or the full path of a folder"
        raise ThemeError(f"there is no theme {quoted(name, 200)} that can be read", remedy)
    return folder


def read_tables(folder: Path) -> dict[str, object]:
    try:
        return parse_toml(read_limited(folder / FILE_NAME))
    except InputError as error:
        raise ThemeError.at(FILE_NAME, error) from None


def read_recordings(
    folder: Path, effects: Collection[str]
) -> tuple[dict[str, Recording], Recordings]:
    """Those in effects/ by their effect, and those in each language's folder."""
    own_effects = {name.replace("-", "_"): each for name, each in _files(folder / "effects")}
    for name in own_effects.keys() - effects:
        raise ThemeError.unknown("effect", name, effects)
    codes = get_args(Language)
    return own_effects, {(c, name): each for c in codes for name, each in _files(folder / c)}


def check_sentences(
    sentences: Mapping[str, Catalogue],
    recordings: Recordings,
    recording: Callable[[str, str], Recording | None],
) -> None:
    """Every sentence needs a recording, and every recording a sentence."""
    for language in {*sentences, *(language for language, _ in recordings)}:
        usual, own = load_catalogue(language), sentences.get(language, {})
        for key, wordings in own.items():
            _check_entry(key, wordings, usual)
        said = {file_name(each): each for each in every_sentence({**usual, **own})}
        for name, sentence in sorted(said.items()):
            if not recording(language, name):
                cause = f"there is no recording of {quoted(sentence, 200)}"
                raise ThemeError(cause, f"add {language}/{name}.wav")
        for name in {name for code, name in recordings if code == language} - said.keys():
            look_up = f"name it after a sentence, or add its words under [sentences.{language}]"
            raise ThemeError.unknown(f"sentence in {language}/", name, said, look_up)


def _check_entry(key: str, wordings: Collection[str], usual: Catalogue) -> None:
    entries = [k for k in usual if not is_only_a_part(k) or k.startswith(("remark.", "obstacle."))]
    if key not in entries:
        raise ThemeError.unknown("sentence", key, entries, "docs/themes.md says where they are")
    for blank in sorted(values_used_by(wordings) - values_used_by(usual[key])):
        remedy = f"use only the blanks of {quoted(usual[key][0], 200)}"
        raise ThemeError(f"the sentence {key} has no blank {{{blank}}}", remedy)
    if any(part.count("{") > _MOST_BLANKS for each in wordings for part in each.split("|")):
        raise ThemeError(f"the sentence {key} has too many blanks", "part it with |")


def _files(folder: Path) -> Iterator[tuple[str, Recording]]:
    try:
        paths = [
            path
            for path in (sorted(folder.iterdir()) if folder.is_dir() else ())
            if path.suffix.lower() in _ENDINGS and not path.name.startswith(".") and path.is_file()
        ]
        if len(paths) > _MOST_FILES:
            raise ThemeError(f"{folder.name}/ has over {_MOST_FILES} sounds", "take some out")
        for path in paths:
            if path.stat().st_size > _LARGEST_FILE:
                raise ThemeError(f"{path.name} is over {_LARGEST_FILE >> 20} MiB", "shorten it")
            yield file_name(path.stem), Recording(path, length_ms(decoded(path)))
    except OSError as error:
        raise ThemeError(f"cannot read {folder.name}/: {error.strerror}", "allow that") from None
    except SoundError as error:
        raise ThemeError(error.cause, error.remedy) from None

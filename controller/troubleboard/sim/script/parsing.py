"""Reading scripts. Each verb's parser gives the arguments of the Stage's `do_` method."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Final, NamedTuple

from troubleboard.api.report import RecordingError, RecordingReader
from troubleboard.config.keys import Setting, parse_settings, parse_time
from troubleboard.errors import InputError, may_hold_a_password
from troubleboard.files import LARGEST_WHOLE_FILE, numbered_lines
from troubleboard.rules import parse_position, parse_rules
from troubleboard.rules.notation import (
    LONGEST_LINE,
    parse_choice,
    parse_colour,
    parse_die,
    parse_hole,
    parse_hole_or_home,
    parse_pairs,
)
from troubleboard.sim.emulated import BUTTON
from troubleboard.sim.script.expect import parse_expectation

LONGEST_JSON_LINE: Final = 1_000_000
# A report has a line for each event of its game, and an ordinary game has some 400.
MOST_LINES: Final = 200_000

_Numbered = Iterator[tuple[int, str]]
_Parser = Callable[[str], tuple[object, ...]]


class ScriptError(InputError):
    """A line of a script that cannot be read or played."""


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Turn any bad input in the block into a ScriptError that names the line."""
    try:
        yield
    except InputError as error:
        raise ScriptError.at(f"line {number}", error) from None


class Line(NamedTuple):
    number: int
    verb: str
    arguments: tuple[object, ...]


def _words(usage: str, *parsers: Callable[[str], object], optional: int = 0) -> _Parser:
    def parse(text: str) -> tuple[object, ...]:
        words = text.split()
        if not len(parsers) - optional <= len(words) <= len(parsers):
            problem = "too many words" if len(words) > len(parsers) else "a word is missing"
            raise ScriptError(problem, f"write it as: {usage}")
        return tuple(parser(word) for parser, word in zip(parsers, words, strict=False))

    return parse


def _whole(parser: Callable[[str], object]) -> _Parser:
    return lambda text: (parser(text),)


def _level(word: str) -> bool:
    return parse_choice("level", word, {"full": True, "empty": False})


def _part(word: str) -> str:
    return BUTTON if word.lower() == BUTTON else parse_hole(word)


def _colours(text: str) -> tuple[object, ...]:
    colours = {parse_colour(word) for word in text.replace(",", " ").split()}
    if not colours:
        raise ScriptError("a colour is missing", "name one or more, as in: red blue")
    return (colours,)


def _settings(text: str) -> tuple[Setting, ...]:
    if not text:
        raise ScriptError("set needs a setting, as in: set lights.brightness=0.3")
    try:
        return parse_settings(parse_pairs(text))
    except InputError:
        if may_hold_a_password(text) and len(text.split()) > 1:
            raise ScriptError(
                "cannot read these settings, which are not shown in case one is a password",
                "write KEY=VALUE, with no space in a value",
            ) from None
        raise


def _sentence(text: str) -> str:
    if not text:
        raise ScriptError("hear needs some words, as in: hear Red has rolled 3")
    return text


VERBS: Final[dict[str, _Parser]] = {
    "rules": _whole(parse_rules),
    "position": _whole(parse_position),
    "setup": _colours,
    "light": lambda text: (set(),) if text == "-" else _colours(text),
    "choose": _words("choose T5", parse_hole_or_home),
    "lift": _words("lift T5", parse_hole),
    "place": _words("place T8", parse_hole, parse_colour, optional=1),
    "pop": _words("pop 3", parse_die, optional=1),
    "hold": _whole(parse_time),
    "press": _words("press"),
    "release": _words("release 3", parse_die, optional=1),
    "die": _words("die 3", parse_die),
    "set": _whole(_settings),
    "pace": _whole(parse_time),
    "wait": _whole(parse_time),
    "stick": _words("stick T8 empty", _part, _level),
    "chatter": _words("chatter T8", _part),
    "heal": _words("heal T8", _part),
    "trust": _words("trust T8", parse_hole_or_home),
    "ignore": _words("ignore T8", parse_hole),
    "hear": _whole(_sentence),
    "expect": _whole(parse_expectation),
} | {
    verb: _words(verb)
    for verb in (
        *("unplug", "replug", "powercut", "poweron"),
        *("undo", "takeback", "abandon", "show", "recording"),
    )
}


def parse_script(script: bytes) -> list[Line]:
    return list(read_script(io.BytesIO(script)))


def whole_script(path: Path) -> list[Line]:
    """A file's lines. Raises OSError and InputError, and past the limits parses none."""
    with path.open("rb") as file:
        lines = list(_limited(numbered_lines(file, LONGEST_JSON_LINE), str(path)))
    return list(_parsed(iter(lines)))


def read_script(file: BinaryIO) -> Iterator[Line]:
    """Lines as they arrive. It may go on for ever, but a `recording` is held whole."""
    return _parsed(numbered_lines(file, LONGEST_JSON_LINE))


def _parsed(lines: _Numbered) -> Iterator[Line]:
    while line := _next_line(_limited(lines, "a recording, or a run of blank lines,")):
        yield line


def _limited(lines: _Numbered, subject: str) -> _Numbered:
    size = 0
    for count, (number, text) in enumerate(lines, start=1):
        size += len(text)
        if count > MOST_LINES or size > LARGEST_WHOLE_FILE:
            limit = (
                f"{MOST_LINES:,} lines" if count > MOST_LINES else f"{LARGEST_WHOLE_FILE >> 20} MiB"
            )
            raise ScriptError(f"{subject} is over {limit} long", "is it the right file?")
        yield number, text


def _next_line(lines: _Numbered) -> Line | None:
    """The next line to play. A comment alone is a `caption`, and a whole recording is one."""
    for number, text in lines:
        with on_line(number):
            line = _parse(number, text)
        if line:
            return _with_recording(line, lines) if line.verb == "recording" else line
    return None


def _with_recording(first: Line, lines: _Numbered) -> Line:
    reader = RecordingReader()
    for number, text in lines:
        with on_line(number):
            if text and text[0] != "#" and (recording := reader.read(text)):
                return first._replace(arguments=(recording,))
    raise ScriptError.at(f"line {first.number}", RecordingError("the recording is cut short"))


def _parse(number: int, text: str) -> Line | None:
    if len(text) > LONGEST_LINE:
        raise ScriptError(f"it is over {LONGEST_LINE} characters long", "shorten it")
    code, hash_sign, comment = text.partition("#")
    if not code.strip():
        return Line(number, "caption", (comment.strip(),)) if hash_sign else None
    verb, *rest = code.split()
    if verb.lower() not in VERBS:
        raise ScriptError.unknown("word", verb.lower(), VERBS)
    return Line(number, verb.lower(), VERBS[verb.lower()](" ".join(rest)))

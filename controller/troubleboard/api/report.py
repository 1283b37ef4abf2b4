"""A recording as the lines of a script, and back. See docs/scripts.md."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Final

import msgspec
from msgspec import Meta

from troubleboard.api.state import describe
from troubleboard.build import this_build
from troubleboard.daemon.recorder import Recording, TimedCommand, table_as_json
from troubleboard.errors import InputError, quoted
from troubleboard.rules.notation import parse_die
from troubleboard.table.table import Command, Table
from troubleboard.table.view import View

_Time = Annotated[int, Meta(ge=0, le=10**14)]
_EXPECTED: Final = ("phase", "turn", "die", "lift", "place", "faults", "places", "alarms")


class RecordingError(InputError):
    def __init__(self, cause: str, remedy: str = "fetch a new report") -> None:
        super().__init__(cause, remedy)

    @classmethod
    def damaged(cls, error: Exception) -> "RecordingError":
        return cls(f"the recording is damaged ({quoted(str(error), longest=150)})")


def write_report(recording: Recording, view: View) -> str:
    """A script that plays the recording, and expects this view unless a command failed."""
    lines = ["# What the board saw. Play it back with: trouble replay FILE", "recording"]
    lines += [*_recording_lines(recording), "show"]
    if not any(timed.has_failed for timed in recording.commands):
        lines.append(_expectation(view))
    return "\n".join(lines) + "\n"


def _recording_lines(recording: Recording) -> Iterator[str]:
    yield f"build {this_build()}"
    table = msgspec.json.decode(recording.table)
    # A game may be of any length and a line may not, so each event has its own.
    for event in table["shown"].pop("history"):
        yield f"event {_as_json(event)}"
    yield f"table {_as_json(table)}"
    for timed in recording.commands:
        command = msgspec.to_builtins(timed.command, order="deterministic")
        yield from (f"die {die}" for die in timed.dice)
        yield f"{'failed' if timed.has_failed else 'at'} {timed.at} {_as_json(command)}"
    yield f"end {recording.until}"


def _as_json(value: object) -> str:
    """JSON in ASCII, so that a name survives any editor or mail program."""
    import json

    return json.dumps(value, separators=(",", ":"))


def _expectation(view: View) -> str:
    state = describe(view, {})
    words = []
    for key, value in (*((key, state.get(key)) for key in _EXPECTED), *state["pegs"].items()):
        text = ",".join(value) if isinstance(value, list) else "" if value is None else value
        words.append(f"{key}={'-' if text == '' else text}")
    return f"expect {' '.join(words)}"


class RecordingReader:
    """Reads the lines that follow `recording`."""

    def __init__(self) -> None:
        self._has_named_its_build = False
        self._history: list[object] = []
        self._table = b""
        self._commands: list[TimedCommand] = []
        self._dice: list[int] = []

    def read(self, line: str) -> Recording | None:
        """The recording, once its last line has come. Raises RecordingError."""
        if not self._has_named_its_build:
            _refuse_another_build(line)
            self._has_named_its_build = True
            return None
        try:
            return self._read(*line.split(maxsplit=1))
        except (ValueError, TypeError, LookupError, msgspec.DecodeError, RecursionError) as error:
            raise RecordingError.damaged(error) from None

    def _read(self, word: str, rest: str = "") -> Recording | None:
        match word.lower(), bool(self._table):
            case "event", False:
                self._history.append(msgspec.json.decode(rest))
            case "table", False:
                table = msgspec.json.decode(rest)
                table["shown"]["history"] = self._history
                self._table = msgspec.json.encode(table)
                understood = table_as_json(msgspec.json.decode(self._table, type=Table))
                if msgspec.json.decode(understood) != table:
                    raise ValueError("its table has other fields than this build's")
            case "die", True:
                self._dice.append(parse_die(rest))
            case "at" | "failed" as outcome, True:
                at, command = rest.split(maxsplit=1)
                self._commands.append(
                    TimedCommand(
                        _time(at), _decoder().decode(command), self._dice, outcome == "failed"
                    )
                )
                self._dice = []
            case "end", True:
                return Recording(self._table, tuple(self._commands), _time(rest))
            case _:
                raise ValueError(f"{word} is out of place")
        return None


def _refuse_another_build(first_line: str) -> None:
    """Raise unless this build wrote the report: the table's fields and commands are internal."""
    word, _, build = first_line.partition(" ")
    if (word, build) != ("build", this_build()):
        writer = f"the build {quoted(build)}" if word == "build" else "an earlier build"
        raise RecordingError(
            f"the report was written by {writer}, and this one is {this_build()!r}",
            "replay it with that build, or fetch a new report",
        )


def _time(word: str) -> int:
    time: int = msgspec.json.decode(word, type=_Time)
    return time


@cache
def _decoder() -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(reduce(or_, Command.__subclasses__()))

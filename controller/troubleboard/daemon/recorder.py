"""The flight recorder: recent raw readings and presses, and the script that plays them back."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

import msgspec
from msgspec import Struct

from troubleboard.config.keys import as_words
from troubleboard.config.settings import Config
from troubleboard.daemon.state import State
from troubleboard.game.events import Event
from troubleboard.referee.faults import Fault

STRETCHES_KEPT: Final = 3
LINES_AT_REST: Final = 300
MOST_LINES: Final = 3000

# A line is played this long before the scan that is to see it.
_SCAN_LEAD: Final = 8
# The board reports a press, and its end, about this long after the contacts moved.
_BUTTON_LEAD: Final = 28
_LONGEST_WAIT: Final = 3_600_000
_PLAYED_SETTINGS: Final = ("times.", "rules.", "lights.", "computers.")


class Checkpoint(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that a daemon needs to carry on from one moment."""

    full: tuple[str, ...] = ()
    history: tuple[Event, ...] = ()
    faults: tuple[Fault, ...] = ()
    alarms: int = 0


class _Stretch(NamedTuple):
    since: int
    checkpoint: Checkpoint
    config: Config
    lines: list[tuple[int, str]]


class Recorder:
    def __init__(self) -> None:
        self._stretches: deque[_Stretch] = deque(maxlen=STRETCHES_KEPT)
        self.full: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return sum(len(stretch.lines) for stretch in self._stretches)

    @property
    def has_begun(self) -> bool:
        return bool(self._stretches)

    @property
    def lines_since_checkpoint(self) -> int:
        return len(self._stretches[-1].lines) if self._stretches else 0

    def begin(self, checkpoint: Checkpoint, config: Config, since: int) -> None:
        self._stretches.append(_Stretch(since, checkpoint, config, []))
        self.full = frozenset(checkpoint.full)

    def note(self, line: str, now: int) -> None:
        """Record a script line that the step at `now` saw."""
        if self._stretches:
            self._stretches[-1].lines.append((now - _SCAN_LEAD, line))

    def reading(self, full: frozenset[str], now: int) -> None:
        for hole in sorted(full ^ self.full):
            self.note(f"{'place' if hole in full else 'lift'} {hole}", now)
        self.full = full

    def button(self, line: str, now: int) -> None:
        self.note(line, now - _BUTTON_LEAD + _SCAN_LEAD)

    def script(self, state: State, now: int) -> str:
        return "\n".join(self._script_lines(state, now)) + "\n"

    def _script_lines(self, state: State, now: int) -> Iterator[str]:
        yield "# What the board saw. Play it back with: trouble replay FILE"
        if not self._stretches:
            yield "unplug"
            return
        first = self._stretches[0]
        yield from settings_lines(changed_words(Config(), first.config))
        yield f"checkpoint {msgspec.json.encode(first.checkpoint).decode()}"
        yield "pace 0ms"
        clock = first.since
        timed = (line for stretch in self._stretches for line in stretch.lines)
        for at, line in [*sorted(timed, key=lambda entry: entry[0]), (now, "show")]:
            if at > clock:
                yield f"wait {min(at - clock, _LONGEST_WAIT + (at - clock) % 10)}ms"
                clock = at
            yield line
        yield _expectation(state)


def changed_words(old: Config, new: Config) -> dict[str, str]:
    if old == new:
        return {}
    was = as_words(old)
    return {key: word for key, word in as_words(new).items() if word != was[key]}


def settings_lines(words: Mapping[str, str]) -> list[str]:
    """The script lines for those settings that bear on play."""
    return [f"set {key}={word}" for key, word in words.items() if key.startswith(_PLAYED_SETTINGS)]


def _expectation(state: State) -> str:
    faults = [fault for fault in state["faults"] if fault != "storage"]
    lists = {"lift": state["lift"], "place": state["place"], "faults": faults}
    words = [f"{key}={state.get(key) or '-'}" for key in ("phase", "turn", "die")]
    for key, names in (*state["pegs"].items(), *lists.items()):
        words.append(f"{key}={','.join(names) or '-'}")
    return f"expect {' '.join(words)}"

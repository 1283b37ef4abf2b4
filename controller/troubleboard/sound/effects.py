"""The effects, each made of a few decaying notes, and which of them answer a change of the view."""

from array import array
from collections.abc import Iterator
from functools import cache
from math import exp, sin, tau
from typing import Final, NamedTuple

from troubleboard.referee.pops import PopRefusal
from troubleboard.rules.moves import counted_holes
from troubleboard.sound.clips import PEAK, RATE, Clip
from troubleboard.table.view import View

_LOUDEST: Final = 0.6 * PEAK  # The rest is room for the voice.
_ATTACK_SAMPLES: Final = 40


class Note(NamedTuple):
    """A tone that begins after `at_ms`, and whose pitch slides to `glide` times `hertz`."""

    at_ms: int
    length_ms: int
    hertz: float
    level: float = 1
    glide: float = 1
    buzz: float = 0.15  # the part of the third harmonic


_C, _D, _E, _F, _G, _A, _HIGH_C = 523, 587, 659, 698, 784, 880, 1047
# A toy's speaker gives out below some 200 Hz, so the low notes lean on their harmonic.
_RATTLE: Final = [(90, 1900, 0.5), (150, 1500, 0.4), (225, 2100, 0.3), (310, 1700, 0.2)]

EFFECTS: Final[dict[str, list[Note]]] = {
    "pop": [Note(0, 70, 620, glide=0.35), *(Note(at, 25, hz, level) for at, hz, level in _RATTLE)],
    **{
        f"count{count}": [Note(0, 90, hertz, 0.6)]
        for count, hertz in enumerate((_C, _D, _E, _F, _G, _A), start=1)
    },
    "capture": [Note(0, 260, 1400, 0.8, glide=0.25), Note(240, 180, 260, buzz=0.5)],
    "refusal": [Note(0, 130, 247, 0.8, buzz=0.6), Note(150, 200, 196, 0.8, buzz=0.6)],
    "fix": [Note(0, 160, _E, 0.6), Note(140, 220, _C, 0.6)],
    "right": [Note(0, 120, _G, 0.6), Note(90, 190, _HIGH_C, 0.6)],
    "chooser": [Note(70 * step, 140, hertz, 0.5) for step, hertz in enumerate((_C, _E, _G))],
    "win": [
        *(Note(120 * step, 200, hertz, 0.7) for step, hertz in enumerate((_C, _E, _G))),
        *(Note(380, 540, hertz, 0.33) for hertz in (_E, _G, _HIGH_C)),
    ],
}


@cache
def effect_clip(name: str) -> Clip:
    notes = EFFECTS[name]
    samples = [0.0] * (RATE * max(note.at_ms + note.length_ms for note in notes) // 1000)
    for note in notes:
        first, length, phase = RATE * note.at_ms // 1000, RATE * note.length_ms // 1000, 0.0
        for index in range(length):
            part = index / length
            phase += tau * note.hertz * note.glide**part / RATE
            envelope = min(index / _ATTACK_SAMPLES, 1) * exp(-2 * part) * (1 - part)
            wave = (1 - note.buzz) * sin(phase) + note.buzz * sin(3 * phase)
            samples[first + index] += note.level * envelope * wave
    return array("h", (round(_LOUDEST * sample) for sample in samples))


def effects_between(old: View, new: View) -> Iterator[str]:
    if new.last_at.rolled > old.last_at.rolled:
        yield "pop"
    if new.last_at.won > old.last_at.won:
        yield "win"
    elif new.last_at.captured > old.last_at.captured:
        yield "capture"
    if new.chosen != old.chosen:
        yield "right"
    elif new.refusals.count > old.refusals.count and new.refusals.last is not PopRefusal.ASLEEP:
        yield "refusal"
    elif new.menu:
        yield from _in_the_chooser(old, new)
    elif new.alarms > old.alarms:
        yield "fix"
    elif old.fix and not new.fix and not new.rolling:
        yield "right"
    elif count := _hole_counted(old, new):
        yield f"count{count}"


def _in_the_chooser(old: View, new: View) -> Iterator[str]:
    if old.menu is None:
        yield "chooser"
    elif new.menu and new.menu.selected not in (None, old.menu.selected):
        yield "count3"


def _hole_counted(old: View, new: View) -> int | None:
    """Which hole of its way, from 1, a light peg or the peg in hand has just touched."""
    if new.steps > old.steps:
        return new.steps
    roll, move = new.game and new.game.open_roll, new.verdict.in_hand or old.verdict.in_hand
    if not roll or not roll.die or not move or new.fix or move not in roll.moves:
        return None
    way, touched = [*counted_holes(roll.turn, move, roll.die), move.target], new.full - old.full
    return next((count for count, hole in enumerate(way, start=1) if hole in touched), None)

"""The keys in the source are held against the catalogue. Another test compares its languages."""

import ast
import json
from pathlib import Path
from typing import get_args

from troubleboard.config.settings import Hints
from troubleboard.game.awards import Award
from troubleboard.layout.choices import SEAT_PLAYERS, TRACK_CHOICES
from troubleboard.prompts import catalogues, ranking
from troubleboard.prompts.counting import Merit
from troubleboard.prompts.prompt import wider_keys
from troubleboard.prompts.sentences import is_only_a_part
from troubleboard.referee.faults import LinkCause
from troubleboard.rules.barred import Obstacle
from troubleboard.table.guests import CheerKind

ENGLISH = json.loads((catalogues.FOLDER / "en.json").read_bytes())
SECTIONS = ("now", "simulator", "news", "notice", "described", "say")
OUTCOMES = {
    *SEAT_PLAYERS,
    *(TRACK_CHOICES.keys() - {"hints"}),
    *(f"hints.{hints}" for hints in get_args(Hints)),
    *("full", "new"),
}
# How each key that is an f-string may end.
ENDINGS = {
    "link.": get_args(LinkCause),
    "lesson.": ranking.LESSONS,
    "chosen.": OUTCOMES | {"nobody", "mute"},
    "cheer.": get_args(CheerKind),
    "guest.": ("arrived", "lost"),
    "award.": get_args(Award),
    "coach.": get_args(Merit),
    "count.offered.": ("home", "1", "2", "3", "4"),
    "chooser.offered.": (*SEAT_PLAYERS, "nobody"),
}


def keys_of(node):
    match node:
        case ast.Constant(str(key)):
            return [key]
        case ast.JoinedStr([ast.Constant(start), _]):
            return [start + ending for ending in ENDINGS[start]]
        case ast.IfExp(_, one, other):
            return keys_of(one) + keys_of(other)
        case ast.Tuple([first, _]):
            return keys_of(first)
    return []


def keys_in_the_source():
    """A key is a Prompt's first argument, is assigned to `key`, or is given with its values."""
    for file in Path(ranking.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case (
                    ast.Call(ast.Name("Prompt"), [key, *_])
                    | ast.Assign([ast.Name("key") | ast.Tuple([ast.Name("key"), _])], key)
                    | ast.Return(ast.Tuple() as key)
                    | ast.Yield(ast.Tuple() as key)
                ):
                    yield from keys_of(key)


def entries_for(key):
    """The entry that tells the key, in each section that has one."""
    for section in SECTIONS:
        entries = (f"{section}.{wider}" for wider in wider_keys(key))
        if entry := next((entry for entry in entries if entry in ENGLISH), None):
            yield entry


def test_every_key_has_words():
    assert [key for key in keys_in_the_source() if not any(entries_for(key))] == []


def test_every_sentence_has_a_key():
    used = {entry for key in keys_in_the_source() for entry in entries_for(key)}
    the_pages_own = {"now.connecting", "now.serverGone", "now.powerOff", "now.asleep"}
    the_pages_own |= {"now.afar.gone", "simulator.swapped"}
    used |= {f"{entry}.byRhythm" for entry in used} | {"say.test"}
    parts = {f"say.obstacle.{obstacle}" for obstacle in (*get_args(Obstacle), "barred", "notOut")}
    parts |= {f"say.outcome.{outcome}" for outcome in (*OUTCOMES, "mute", "unmute")}
    entries = {entry for entry in ENGLISH if entry.partition(".")[0] in SECTIONS}
    assert {entry for entry in entries if entry.startswith(("say.obst", "say.outc"))} == parts
    whole = {e for e in entries if not (e.startswith("say.") and is_only_a_part(e[4:]))}
    assert whole - used == the_pages_own


def test_a_dotted_key_is_a_special_case():
    assert list(wider_keys("turn.again.six")) == ["turn.again.six", "turn.again", "turn"]

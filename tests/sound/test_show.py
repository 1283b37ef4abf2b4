"""Whole games as a family hears them, and what the voice notices in them."""

import re
from collections import Counter
from itertools import pairwise
from random import Random
from typing import get_args

import pytest

from support import model
from support.children import Children, catalogue, wording_of
from support.room import Room
from troubleboard.config.settings import Language
from troubleboard.rules import QUICK, HouseRules
from troubleboard.sound import narrator
from troubleboard.sound.lines import Manner, true_lines
from troubleboard.store.store import Store

ONE_PEG = "rules pegs=1 enter_on=6\nsetup red blue\n"


def keys(speeches):
    return [speech.line.prompt.key for speech in speeches]


@pytest.mark.parametrize("language", get_args(Language))
def test_a_patient_game_of_four_is_varied_and_has_a_word_for_each_peg_in_finish(language):
    room = Room()
    children = Children(room, Random(3), model.ORDER, model.DEFAULT, language, haste=None)
    children.play_to_a_win()
    said = [wording_of(speech.utterance.text, language) for speech in room.speeches]
    sentences = Counter(part for each in said for part in re.findall(r"[^.!?]+[.!?]", each))
    for counts in Counter(said), sentences:
        assert len(counts) >= 50
        assert counts.most_common(1)[0][1] <= counts.total() / 10
    assert [one for one, other in pairwise(said) if one == other] == []

    whole = keys(speech for speech in room.speeches if speech not in room.cut)
    in_finish = sum(hole[0] != "T" for hole in children.board)
    assert sum(key.startswith(("inFinish", "win")) for key in whole) == in_finish >= 6
    assert sum(key.startswith("award") for key in whole) == 4
    assert children.untrue() == []


@pytest.mark.parametrize("seed", range(3))
def test_no_instruction_is_later_for_an_aside(seed, monkeypatch, thorough):
    def instructions(room):
        spoken = (each for each in room.speeches if Manner.ASIDE not in each.line.manner)
        return [(speech.began_at, speech.utterance.text) for speech in spoken]

    def without_asides(*given):
        return (line for line in true_lines(*given) if Manner.ASIDE not in line.manner)

    for game in range(50 if thorough else 1):
        random, room = Random(f"{seed} {game}"), Room("rules quick")
        rules, language = QUICK._asdict(), get_args(Language)[seed % 2]
        children = Children(room, random, model.random_players(random), rules, language)
        children.play_to_a_win()
        with monkeypatch.context() as patch:
            patch.setattr(narrator, "true_lines", without_asides)
            plain = Room("\n".join([f"rules {HouseRules(**rules)}", *children.script]))
        assert len(room.speeches) > len(plain.speeches) + 5
        assert instructions(room) == instructions(plain)


def test_a_player_who_cannot_move_for_long_hears_no_line_often():
    room = Room("position red=H,H blue=H,H turn=red")
    room.hears("pop 3\nwait 7s\n" * 38)
    said = Counter(s.utterance.text for s in room.speeches if s.line.prompt.key == "noMove")
    assert said.total() == 38
    assert said.most_common(1)[0][1] <= 4
    assert any("long wait" in text for text in said)
    assert "Out at last, Red!" in room.hears("pop 6\nwait 2s\nlift RH1\nplace T0\nwait 3s")[0]


def test_one_number_from_winning_is_told_to_each_player():
    room = Room("position red=F4,T26 blue=F4,T13 turn=red\nwait 3s")
    assert room.sentences[0][2] == "Red, your turn. A 4 wins the game!"
    assert "Blue, your turn. A 3 wins the game!" in room.hears("pop 5\nwait 6s")[0]


def test_a_distracted_player_gets_one_nudge_to_pop_and_one_to_move():
    room = Room("position red=T5,H blue=T20,H turn=red\nwait 20s")
    assert room.hears("wait 10min")[0] == ["No hurry, Red. Press the dome when you're ready."]
    room.hears("pop 2\nwait 20s")
    assert room.hears("wait 10min")[0] == ["Take your time, Red. You still have a peg to move."]


def test_nobody_is_nudged_with_a_peg_in_hand():
    room = Room("set fix_missing=1h\nposition red=T5,H blue=T20,H turn=red\npop 2\nlift T5")
    room.hears("wait 2min")
    assert [key for key in keys(room.speeches) if "nudge" in key] == []


def a_game_won_by(colour):
    """With one peg each, from the first pop until the peg is Home again."""
    start, home, lane = model.START[colour], f"{colour[0].upper()}H1", f"{colour[0].upper()}F4"
    holes = [home, *(f"T{(start + step) % 28}" for step in range(0, 25, 6))]
    lines = ["wait 9s", *(["pop 5", "wait 5s", "pop 1"] if colour == "red" else [])]
    lines += [] if colour == "red" else ["pop 1", "wait 5s", "pop 5"]
    for source, target in pairwise(holes):
        lines += ["wait 9s", "pop 6", "wait 9s", f"lift {source}", f"place {target}"]
    last = f"T{(start + 25) % 28}"
    lines += ["wait 5s", "pop 1", "wait 1s", f"lift {holes[-1]}", f"place {last}", "wait 5s"]
    lines += ["pop 2", "wait 5s", "pop 6", "wait 1s", f"lift {last}", f"place {lane}", "wait 25s"]
    return "\n".join([*lines, f"lift {lane}", f"place {home}", "wait 5s"])


def test_a_rematch_has_no_tutorial_and_ends_with_the_score():
    room = Room(ONE_PEG)
    first, _ = room.hears(a_game_won_by("red"))
    assert "A glowing peg can move." in first
    assert [sentence for sentence in first if "has won" in sentence] == []
    count = len(room.speeches)
    room.hears(a_game_won_by("blue"))
    third, _ = room.hears(a_game_won_by("blue"))
    again = {*keys(room.speeches[count:])}
    assert {key for key in again if key.startswith(("lesson", "chooser"))} == set()
    assert third[third.index("Blue is the winner! Well played, everybody.") + 1 :][:5] == [
        "Red played right to the end.",
        "Blue rolled the most sixes.",
        "Here is the score so far. Blue has won two games.",
        "Red has won one game.",
        "To play again, put the pegs Home.",
    ]


@pytest.mark.parametrize("between", ["wait 1h\npop", "place GH1 green"])
def test_a_long_break_or_other_players_begin_a_new_series(between):
    room = Room(f"{ONE_PEG}{a_game_won_by('red')}\n{between}\nwait 2s\npop 5\nwait 1s")
    view = room.table.stage.daemon.table.view
    assert (view.game.phase, view.series) == ("rolloff", ())


def test_the_score_outlasts_a_power_cut(tmp_path):
    room = Room(ONE_PEG + a_game_won_by("red"), open_store=lambda: Store(tmp_path))
    script = a_game_won_by("red").replace("pop 6", "powercut\npoweron\nwait 1s\npop 6", 1)
    assert "Here is the score so far. Red has won two games." in room.hears(script)[0]
    room.table.stage.close()


def test_the_awards_are_still_given_to_children_who_clear_the_board_at_once():
    room = Room("position red=T27 green=T3 blue=T8 turn=red\nwait 9s\npop 4\nlift T27\nplace RF4")
    room.hears("wait 1s\nlift T3\nplace GH1\nlift T8\nplace BH1\nlift RF4\nplace RH1\nwait 30s")
    whole = keys(speech for speech in room.speeches if speech not in room.cut)
    assert sum(key.startswith("award") for key in whole) == 3


def test_a_win_that_is_taken_back_has_no_awards():
    room = Room("position red=T27 blue=T8 turn=red\nwait 9s\npop 4\nlift T27\nplace RF4\nwait 1s")
    room.hears("takeback\nwait 30s")
    assert [key for key in keys(room.speeches) if key.startswith(("award", "win"))] == []


COUNTING = "set voice=counting\nposition red=F3,T5,T1,H blue=T11,H,H,H turn=red\nwait 9s\n"


def test_counting_tells_which_pegs_can_move_and_what_the_coach_likes():
    sentences, _ = Room(f"rules classic\nset hints=coach\n{COUNTING}").hears("pop 6\nwait 20s")
    assert sentences[:6] == [
        "Red has rolled 6.",
        "You can move the peg 5 holes past Start. It would catch Blue.",
        "You can move the peg one hole past Start.",
        "You can move a peg from Home.",
        "The coach likes the peg 5 holes past Start.",
        "The coach's move makes a capture.",
    ]
    assert "You can move the peg in slot 3 of Finish." in Room(COUNTING).hears("pop 1\nwait 9s")[0]


def test_counting_is_from_each_players_own_start_and_tells_a_computers_choice():
    room = Room("set voice=counting computers.blue=easy\nposition red=H,H blue=T2,F4 turn=blue")
    assert "I choose the peg 16 holes past Start." in room.hears("die 2\nwait 12s")[0]


@pytest.mark.parametrize(
    ("hole", "words"), [("T1", "two holes back"), ("T26", "one hole further"), ("T12", None)]
)
def test_counting_tells_how_far_a_miscount_is_out(hole, words):
    room = Room("set voice=counting\nposition red=H,H blue=T24,H turn=blue\npop 3\nwait 9s")
    sentences, _ = room.hears(f"lift T24\nplace {hole}\nwait 9s")
    counted = [sentence for sentence in sentences if sentence.startswith("Move that")]
    assert counted == ([f"Move that peg {words}."] if words else [])


def test_counting_names_each_move_in_light_while_it_is_offered():
    room = Room("set voice=counting\nlight red\nposition red=T9,T5,H blue=T20,H,H turn=red\npop 6")
    room.hears("wait 12s")
    for _ in range(6):
        state = room.table.play("wait 700ms")
        offers = {"T9": "Front peg?", "T5": "Second peg?", "RH": "From Home?"}
        assert state["said"] == offers[state["offered"]["from"]]


@pytest.mark.parametrize(
    ("position", "die", "why"),
    [
        ("red=T27,T3 blue=T20,H", 4, "gets a peg into Finish"),
        ("red=T25,T1 blue=T20,H", 2, "gets out of danger"),
        ("red=T16,T1 blue=H,H", 1, None),
    ],
)
def test_the_coach_says_why_only_where_there_is_a_plain_reason(position, die, why):
    room = Room(f"rules classic\nset hints=coach\nposition {position} turn=red\nwait 9s")
    reasons = [s for s in room.hears(f"pop {die}\nwait 15s")[0] if s.startswith("The coach")]
    assert reasons == ([f"The coach's move {why}."] if why else [])


@pytest.mark.parametrize("language", get_args(Language))
def test_for_the_colour_blind_no_light_is_named_by_a_colour_that_they_may_not_see(language):
    hues = "orange|pink|turquoise|white|laranja|rosa|turquesa|branc"
    by_colour = rf"(?i){hues}|\{{colour\}} light is|luz \{{lightColour\}}\."
    entries = {key: str(text) for key, text in catalogue(language).items() if key[:4] == "say."}
    used = [entries.get(f"{key}.byRhythm", text) for key, text in entries.items()]
    assert [text for text in used if re.search(by_colour, text)] == []


def test_the_colour_blind_palette_brings_those_words():
    room = Room("set palette=colour-blind\nposition red=T5,H blue=T20,H turn=red\npop 2")
    assert room.hears("wait 9s\nlift T5\nplace T8\nwait 5s")[0][-1] == (
        "Lift the peg at the light that flashes fast. Put a red peg where the light slowly grows."
    )

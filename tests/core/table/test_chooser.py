from random import Random

import pytest

from support import model
from support.family import Family
from support.page import prefer
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.layout.choices import CHOICE_HOLES
from troubleboard.sim.script.replay import Replay

POSITION = "position red=T5,T1,H,H blue=T20,T22,H,H turn=red"


def choose(table, choice):
    hole = table.play("hold 3.2s")["choices"][choice]
    assert table.play(f"lift RH1\nplace {hole}")["selected"] == choice
    taken = table.play("pop\nwait 300ms")
    assert (taken["choices"], taken["lift"], taken["place"]) == ({}, [hole], ["RH"])
    return table.play(f"lift {hole}\nplace RH1\nwait 1s")


def at(script=POSITION, **words):
    table = Replay(with_words(Config(), words))
    table.play(script)
    return table


def test_every_choice_has_a_hole_of_its_own():
    choices = at().play("hold 3.2s")["choices"]
    assert len(set(choices.values())) == len(choices) == 22
    assert (choices["takeback"], choices["blue=easy"]) == ("T3", "BF2")


@pytest.mark.parametrize(
    ("choice", "key", "values"),
    [
        ("hints", "lights.hints", ["coach", "none", "legal"]),
        ("volume", "sound.volume", ["0.5", "0.25", "0.0", "0.75"]),
        ("language", "sound.language", ["pt-BR", "en"]),
        ("quick", "rules.pegs", ["2", "4"]),
    ],
)
def test_a_choice_goes_round_its_values_and_outlives_a_power_cut(choice, key, values):
    table = at()
    for value in values:
        choose(table, choice)
        assert table.play("powercut\npoweron\nwait 1s")["settings"][key] == value


def test_quick_leaves_the_other_house_rules_and_the_game_under_way_alone():
    table = at(**{"rules.safe_start": "yes", "rules.fill_in_order": "no"})
    before = table.stage.state()
    state = choose(table, "quick")
    assert (state["rules"], state["settings"]["rules.safe_start"]) == (before["rules"], "yes")
    assert choose(table, "quick")["settings"] == before["settings"]


def test_quick_can_be_turned_off_where_the_configuration_has_it():
    table = at("setup red blue", pegs="2", enter_on="1,6", fill_in_order="no")
    assert table.play("hold 3.2s\nlift RH1\nplace T9\npop\nwait 1s")["rules"]["pegs"] == "4"


def test_a_seat_changes_in_the_game_under_way():
    table = at()
    assert choose(table, "blue=strong")["computers"] == {"blue": "strong"}
    assert choose(table, "blue=human")["computers"] == {}


def test_it_works_with_no_sound_and_shows_what_is_in_force():
    table = at(max_volume="0")

    def is_brighter(one, other):
        pixels = table.stage.state()["pixels"]
        return sum(pixels[one]) > 2 * sum(pixels[other])

    choose(table, "blue=normal")
    table.play("hold 3.2s")
    assert is_brighter("BF3", "BF1")
    table.play("lift RH1\nplace BF1")
    assert is_brighter("BF1", "BF3")


def test_an_empty_board_can_be_switched_off_and_a_press_only_wakes_it():
    table = at("wait 1s\nhold 3.2s\nplace T24\npop\nwait 1s")
    state = table.play("lift T24\nplace RH1\nplace BH1\nwait 1s")
    assert (state["off"], state["pixels"], state["pips"]) == (True, {}, 0)
    state = table.play("pop")
    assert (state["off"], state["refused"]) == (False, "asleep")
    assert state["pixels"]


def test_what_cannot_be_sensed_is_not_offered():
    table = at("position red=F4,F3,F2,F1 green=T9,H,H,H blue=T20,H,H,H turn=blue\nignore T3")
    missing = CHOICE_HOLES.keys() - table.play("wait 1s\nhold 3.2s")["choices"].keys()
    assert missing == {"takeback", "red=human", "red=easy", "red=normal", "red=strong"}


class Leaners(Family):
    def lean(self):
        assert self.table.play(f"wait 700ms\nhold {self.random.choice(['3.2s', '11s'])}")["choices"]

    def pop(self, die):
        self.lean()
        return super().pop(die)

    def make(self, move):
        self.lean()
        super().make(move)


@pytest.mark.parametrize("seed", range(2))
def test_leaning_before_every_pop_and_every_move_changes_nothing(seed, thorough):
    for game in range(20 if thorough else 1):
        table = at("rules quick\nsetup red green blue", volume="0")
        rules = model.DEFAULT | {"pegs": 2, "enter_on": (1, 6), "fill_in_order": False}
        family = Leaners(table, Random(f"{seed} {game}"), ["red", "green", "blue"], rules)
        settings = table.stage.state()["settings"]
        family.roll_off()
        state = family.play_to_a_win()
        assert (state["settings"], state["alarms"], family.holds) == (settings, 0, 0)


def test_a_child_has_the_coach_and_a_parent_has_nothing():
    table = at()
    prefer(table, {"hints.red": "coach", "lights.hints": "none"})
    state = table.play("pop 2\nwait 1s")
    assert state["best"] in state["moves"]
    assert state["roles"]["T7"] == "target"
    # Second thoughts are still the child's, although the turn has passed.
    assert table.play("lift T5\nplace T7\nwait 1s\nlift T7")["roles"]["T6"] == "path"
    state = table.play("place T7\npop 1\nwait 1s")
    assert (state["turn"], state["best"]) == ("blue", None)
    assert set(state["roles"].values()) == {"peg"}
    prefer(table, {"hints.red": ""})
    assert table.play("wait 1s")["chances"] == {}

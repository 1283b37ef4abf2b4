"""Fewer pegs, a safe START, tries, three 6s, partners, and the preset quick."""

from random import Random

import pytest

from support import model
from troubleboard.rules import (
    DEFAULT,
    QUICK,
    HouseRules,
    NotationError,
    legal_moves,
    parse_position,
    parse_rules,
    play,
)
from troubleboard.rules.barred import barred_moves
from troubleboard.rules.house_rules import CHOICES
from troubleboard.rules.notation import parse_roll


@pytest.mark.parametrize(
    ("line", "moves", "barred"),
    [
        ("red=T4,T11 green=T7,T14 die=3", "T11xT14 T4xT7", ""),
        ("red=T4,T11 green=T7,T14 die=3 safe_start=yes", "T11xT14", "safe_start T4xT7"),
        ("red=H,H green=T0,H die=6 safe_start=yes", "RHxT0", ""),
        ("red=T1 blue=H die=6 sixes=1 three_sixes=pass", "T1-T7", ""),
        ("red=T1 blue=H die=6 sixes=2 three_sixes=pass", "", "three_sixes None"),
        ("red=T1 blue=H die=5 sixes=2 three_sixes=pass", "T1-T6", ""),
        ("red=T1 blue=H die=6 sixes=2", "T1-T7", ""),
        ("red=T27 blue=H die=4", "T27-RF4", ""),
        ("red=T27,F4 blue=H,H die=1", "", "fill_in_order T27-RF1"),
        ("red=T27,F3 blue=H,H die=4 lane_jumps=no", "", "lane_jumps T27-RF4"),
        ("red=T5 green=H blue=T8 yellow=H die=3 partners=yes", "T5xT8", ""),
    ],
)
def test_what_a_roll_allows_and_what_a_rule_bars(line, moves, barred):
    roll = parse_roll(f"{line} turn=red")
    assert " ".join(map(str, legal_moves(*roll))) == moves
    assert " ".join(f"{rule} {move}" for rule, move in barred_moves(*roll)) == barred


@pytest.mark.parametrize(
    ("rules", "red", "dice", "then"),
    [
        ("", "H", "2", "turn=blue"),
        ("", "T0", "666", "turn=red"),
        ("tries=3", "H", "23", "turn=red misses=2"),
        ("tries=3", "H", "234", "turn=blue"),
        ("tries=3", "H", "236", "turn=red"),
        ("tries=3", "T27", "2", "turn=blue"),
        ("tries=3 enter_on=1", "H", "21", "turn=blue"),
        ("three_sixes=pass", "H", "66", "turn=red sixes=2"),
        ("three_sixes=pass", "H", "666", "turn=blue"),
    ],
)
def test_the_position_carries_a_turns_counts(rules, red, dice, then):
    rules, position = parse_rules(rules), parse_position(f"red={red} blue=H turn=red")
    for die in map(int, dice):
        position = play(position, die, next(iter(legal_moves(position, die, rules)), None), rules)
    assert str(position).endswith(f"blue=H {then}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("red=H,H blue=H,H,H", "red needs 3 pegs, not 2, to match blue; give every colour the"),
        ("red=H,H,H,H,H blue=H,H,H,H,H", "red needs 1 to 4 pegs, not 5"),
        ("red=H blue=H pegs=2", "says pegs=2, but each colour lists 1; leave out pegs="),
        ("red=H green=H blue=H partners=yes", "all four colours, not 3; add yellow, or use"),
        ("red=H blue=H pegs=5", "pegs value '5'; use one of 1, 2, 3, 4"),
        ("red=H blue=H tries=2", "tries value '2'; use one of 1, 3"),
        ("red=H blue=H sixes=3", "sixes value '3'; use one of 0, 1, 2"),
    ],
)
def test_a_line_that_cannot_be_played_names_its_mend(line, message):
    with pytest.raises(NotationError, match=message):
        parse_roll(f"{line} turn=red die=1")


def test_the_position_says_how_many_pegs_there_are():
    assert parse_roll("red=H,H,H blue=H,H,H turn=red die=1", QUICK).rules.pegs == 3


def test_presets_and_the_line_that_is_stored():
    assert parse_rules("Quick") == parse_rules("pegs=2 enter_on=1,6 fill_in_order=no") == QUICK
    assert parse_rules("standard", QUICK) == DEFAULT
    assert str(DEFAULT) == "fill_in_order=yes overshoot=stay lane_jumps=yes enter_on=6"
    assert str(QUICK) == "fill_in_order=no overshoot=stay lane_jumps=yes enter_on=1,6 pegs=2"


def test_the_models_draw_every_value_of_every_option_and_each_round_trips():
    random = Random(0)
    drawn = [model.random_table(random)[1] for _ in range(200)]
    assert set(drawn[0]) == {*CHOICES, "enter_on"} == set(HouseRules._fields)
    for option, values in CHOICES.items():
        assert {options[option] for options in drawn} == set(values)
    for options in drawn:
        assert parse_rules(str(HouseRules(**options))) == HouseRules(**options)

from collections import Counter
from random import Random

import pytest

from support import model
from troubleboard.players import LEVELS, choose
from troubleboard.players.matches import confidence_interval, pops, seating, winners
from troubleboard.rules import (
    CLASSIC,
    HouseRules,
    Position,
    legal_moves,
    parse_rules,
    play,
)
from troubleboard.rules.notation import parse_roll


def chosen(level, line, random=None):
    return str(choose(level, *parse_roll(line), random or Random(0)))


@pytest.mark.parametrize("seed", range(40))
def test_every_level_plays_legally_down_to_the_last_place(seed):
    colours, options = model.random_table(random := Random(seed))
    rules = HouseRules(**options)
    position = Position.start(colours, rules.pegs)
    while len(position.unfinished) > 1:
        die = random.randint(1, 6)
        results = [
            play(position, die, choose(level, position, die, rules, random), rules)
            for level in LEVELS
        ]
        position = random.choice(results)
    assert sum(map(position.has_finished, colours)) == len(colours) - 1


@pytest.mark.parametrize(
    ("pegs", "move"),
    [
        ("red=T20,T2,H,H blue=T8,H,H,H die=6", "T2xT8"),
        ("red=T20,T2,H,H blue=T8,T26,H,H die=6", "T20xT26"),
        ("red=T20,T2,H,H blue=T9,H,H,H die=6", "RH-T0"),
        ("red=T20,T2,H,H blue=T9,H,H,H die=3", "T20-T23"),
        ("red=H,H,H,H blue=T9,H,H,H die=3", "None"),
    ],
)
def test_normal_captures_else_enters_else_leads(pegs, move):
    assert chosen("normal", f"{pegs} turn=red") == move


def test_easy_picks_evenly():
    random, line = Random(0), "red=T20,T2,H,H blue=T8,H,H,H turn=red die=6"
    picks = Counter(chosen("easy", line, random) for _ in range(600))
    assert len(picks) == 3
    assert min(picks.values()) > 160


@pytest.mark.parametrize("level", LEVELS)
def test_a_winning_move_is_always_taken(level):
    line = "red=F4,F2,F1,T26 blue=H,H,H,H turn=red die=4 fill_in_order=no overshoot=bounce"
    assert len(legal_moves(*parse_roll(line))) > 1
    assert {chosen(level, line, Random(seed)) for seed in range(10)} == {"T26-RF3"}


def test_strong_leaves_the_generator_alone_so_it_cannot_see_the_dice_to_come():
    random = Random(0)
    chosen("strong", "red=T20,T2,H,H blue=T8,H,H,H turn=red die=6", random)
    assert random.getstate() == Random(0).getstate()


def test_strong_captures_a_last_peg_that_is_about_to_win():
    assert chosen("strong", "red=T10,T20,H,H blue=F4,F3,F2,T12 turn=red die=2") == "T10xT12"


def test_strong_beats_easy_under_house_rules_in_neighbouring_seats():
    rules = parse_rules("classic overshoot=bounce lane_jumps=no enter_on=1,6")
    wins = Counter(winners({"green": "strong", "blue": "easy"}, 150, rules, Random(0)))
    assert confidence_interval(wins["green"], 150)[0] > 0.55


def test_two_sit_opposite_and_more_sit_clockwise():
    assert seating(["strong", "easy"]) == {"red": "strong", "blue": "easy"}
    assert list(seating(["easy"] * 3)) == ["red", "green", "blue"]


def test_the_first_player_alternates():
    seats, random = seating(["easy"] * 3), Random(0)
    games = [list(pops(seats, first, CLASSIC, random)) for first in [*seats] * 4]
    assert [game[0][0].turn for game in games] == ["red", "green", "blue"] * 4
    assert list(winners(seats, 12, CLASSIC, Random(0))) == [game[-1][0].turn for game in games]


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1))],
)
def test_wilson_intervals(wins, games, interval):
    assert confidence_interval(wins, games) == pytest.approx(interval, abs=1e-4)

import doctest
import struct
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest

from troubleboard.players import chances, rank
from troubleboard.players import features as layout
from troubleboard.players.matches import pops, seating
from troubleboard.players.network import SCALE, SHAPES, Network
from troubleboard.players.review import moves_that_mattered
from troubleboard.rules import CLASSIC, DEFAULT, after, legal_moves, parse_position
from troubleboard.rules.notation import parse_roll

DONE = "F4,F3,F2,F1"
WEIGHTS = [files("troubleboard.players") / f"{name}.weights" for name in ("duel", "crowd")]


def game(players):
    return list(pops(seating(["easy"] * players), "red", CLASSIC, Random(players)))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_rank_and_chances_tell_one_story(players):
    for position, die, _ in game(players):
        ranked = rank(position, die, CLASSIC)
        assert {move for move, _ in ranked} == set(legal_moves(position, die, CLASSIC))
        assert ranked == sorted(ranked, key=lambda entry: -entry.win)
        for estimate in chances(position, CLASSIC), chances(position, CLASSIC, die):
            assert tuple(estimate) == position.unfinished
            assert sum(estimate.values()) == pytest.approx(1)
        if ranked:
            assert estimate[position.turn] == ranked[0].win
        else:
            assert estimate == chances(after(position, die, None), CLASSIC)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_chance_before_a_pop_is_near_the_average_over_its_rolls(players):
    gaps = [
        chances(position, CLASSIC)["red"]
        - sum(chances(position, CLASSIC, die)["red"] for die in range(1, 7)) / 6
        for position, _, _ in game(players)[::3]
    ]
    assert sum(map(abs, gaps)) / len(gaps) < 0.01


def test_a_race_that_can_be_worked_out_by_hand():
    # Each needs a 1, and pops again on a 6: a turn succeeds one time in five.
    position = parse_position("red=F4,F3,F2,T27 blue=F4,F3,F2,T13 turn=red")
    assert chances(position, DEFAULT)["red"] == pytest.approx(5 / 9, abs=0.02)
    assert chances(position, DEFAULT, die=1) == {"red": 1, "blue": 0}


def test_colours_do_not_matter_and_nor_do_those_who_have_finished():
    plain = chances(parse_position("red=T9,F4,H,H green=T12,H,H,H turn=red"), DEFAULT)
    turned = f"yellow=T2,F4,H,H red=T5,H,H,H blue={DONE} turn="
    expected = {"yellow": plain["red"], "red": plain["green"]}
    assert chances(parse_position(turned + "yellow"), DEFAULT) == expected
    assert chances(parse_position(turned + "blue"), DEFAULT) == expected


@pytest.mark.parametrize("die", [None, 6])
def test_a_game_that_is_over(die):
    last = parse_position(f"red={DONE} blue=T8,H,H,H turn=blue")
    assert chances(last, DEFAULT, die) == {"blue": 1}
    assert chances(parse_position(f"red={DONE} blue={DONE} turn=red"), DEFAULT, die) == {}


def test_inputs_count_the_rolls_that_reach_a_peg():
    # Blue stands on red's START: red's T2 and T9 lie ahead, and red's T26 turns off before it.
    position = parse_position("red=T26,T9,T2,H blue=T0,H,H,H turn=red")
    inputs = layout.features(position, DEFAULT._replace(enter_on=(1, 6)))
    reach = [n for n in inputs if n % layout.SEAT_INPUTS >= layout.IN_REACH_NOW]
    assert sorted(reach) == [
        layout.IN_REACH_LATER + 2,
        layout.IN_REACH_AFTER_SIX + 9,
        *[2 * layout.SEAT_INPUTS + layout.IN_REACH_NOW + 14] * 2,
    ]


def test_packed_sums_equal_plain_ones_even_for_the_largest_weights():
    random = Random(0)
    tables = [
        [random.choices((-32768, 32767, -1, 5), k=width) for _ in range(height)]
        for height, width in SHAPES
    ]
    flat = [weight for table in tables for row in table for weight in row]
    inputs = random.choices(range(layout.INPUTS), k=100)
    units = [sum(column) / SCALE for column in zip(*(tables[0][n] for n in inputs), strict=True)]
    for table in tables[1:]:
        lit = [*(max(unit, 0) for unit in units), 1]
        units = [
            sum(unit * weight for unit, weight in zip(lit, column, strict=True)) / SCALE
            for column in zip(*table, strict=True)
        ]
    network = Network(struct.pack(f"<{len(flat)}h", *flat))
    assert network.scores(inputs) == pytest.approx(units)


def test_the_weights_are_small():
    assert sum(len(file.read_bytes()) for file in WEIGHTS) < 500_000


def test_importing_loads_no_weights_and_playing_no_numpy():
    program = """
import sys
from troubleboard import players, rules
assert players.network.shipped.cache_info().currsize == 0
players.chances(rules.Position.start(rules.COLOURS), rules.DEFAULT)
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def turn(line, text):
    position, die, rules = parse_roll(line)
    moves = {str(move): move for move in legal_moves(position, die, rules)}
    return position, die, moves[text] if moves else None, rules


def test_the_moves_that_mattered_come_biggest_first():
    behind = "red=T10,T20,H,H blue=F4,F3,T12,H turn=red die=2"
    level = "red=F4,F3,T10,T20 blue=F4,F3,F2,T12 turn=red die=2"
    turns = [
        turn("red=H,H,H,H blue=H,H,H,H turn=red die=2", "-"),
        turn(behind, "T20-T22"),
        turn("red=T10,H,H,H blue=H,H,H,H turn=red die=2", "T10-T12"),
        turn(level, "T10xT12"),
        turn(level, "T20-T22"),
    ]
    worst, second = moves_that_mattered(turns)
    assert (worst.index, str(worst.best), second.index) == (4, "T10xT12", 1)
    best, made = rank(*parse_roll(level))
    assert worst.loss == best.win - made.win
    assert moves_that_mattered(turns, most=1) == [worst]


def test_a_choice_in_a_game_already_lost_did_not_matter():
    line = "red=T3,T1,H,H blue=F4,F3,F2,T13 turn=red die=1"
    assert moves_that_mattered([turn(line, "T3-T4"), turn(line, "T1-T2")]) == []


def test_the_manuals_example_runs():
    page = Path(__file__).parents[3] / "docs/computers.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed

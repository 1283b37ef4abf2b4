"""Computer players and the coach under the house rules that change who wins, and when."""

from random import Random

import pytest

from troubleboard.players import LEVELS, chances, choose, rank
from troubleboard.players.review import why_better
from troubleboard.rules import DEFAULT, QUICK, Position, legal_moves, parse_position, parse_rules
from troubleboard.rules.notation import parse_roll

PARTNERS = parse_rules("partners=yes")
OTHERS = "green=H,H,H,H yellow=H,H,H,H turn=red partners=yes"
PARTNER_IN_THE_WAY = parse_roll(f"red=T7,T1,H,H blue=T10,H,H,H die=3 {OTHERS}")


@pytest.mark.parametrize("level", LEVELS)
def test_a_partner_is_spared_if_there_is_another_move(level):
    chosen = {str(choose(level, *PARTNER_IN_THE_WAY, Random(seed))) for seed in range(10)}
    assert chosen == {"T1-T4"}
    forced = parse_roll(f"red=T7,H,H,H blue=T10,H,H,H die=3 {OTHERS}")
    assert str(choose(level, *forced, Random(0))) == "T7xT10"


def test_the_review_says_that_the_partner_should_have_been_spared():
    position, die, rules = PARTNER_IN_THE_WAY
    capture, other = legal_moves(position, die, rules)
    assert why_better((position, die, capture, rules), other) == "partner"


def test_partners_share_a_chance_and_one_finished_colour_is_no_win():
    position = parse_position("red=F4,T27 green=F4,F3 blue=H,H yellow=F4,T17 turn=red")
    before = chances(position, PARTNERS)
    assert before["red"] == before["blue"] == pytest.approx(1 - before["yellow"])
    ((_, win),) = rank(position, 3, PARTNERS)
    assert win == chances(position, PARTNERS, 3)["red"] < 0.3


def test_the_second_partners_last_move_wins():
    position = parse_position("red=F4,T27 green=H,H blue=F4,F3 yellow=H,H turn=red")
    assert chances(position, PARTNERS, 3) == {"red": 1, "green": 0, "yellow": 0}


@pytest.mark.parametrize(
    ("line", "rules", "exact"),
    [
        # Each needs a 1 to 4, and pops again on a 6: a turn succeeds four times in five.
        ("red=T27 blue=T13", QUICK, 5 / 6),
        # Each needs a 3, with the same extra pops: one time in five.
        ("red=F4,T27 blue=F4,T13", DEFAULT, 5 / 9),
        ("red=F4,T27 green=F4,T6 blue=F4,F3 yellow=F4,F3", PARTNERS, 5 / 9),
    ],
)
def test_races_that_can_be_worked_out_by_hand(line, rules, exact):
    position = parse_position(f"{line} turn=red")
    assert chances(position, rules)["red"] == pytest.approx(exact, abs=0.03)


def test_the_coach_knows_what_a_turn_has_used_up():
    start, tries = Position.start(["red", "blue"], 2), parse_rules("tries=3")
    assert chances(start, tries)["red"] > chances(start._replace(misses=2), tries)["red"] + 0.01
    out, sixes = parse_position("red=T9,H blue=T20,H turn=red"), parse_rules("three_sixes=pass")
    assert chances(out, sixes)["red"] > chances(out._replace(sixes=2), sixes)["red"] + 0.005


def test_the_coach_knows_that_a_start_is_safe():
    # Blue is to pop, with both pegs just behind red's only one out.
    position = parse_position("red=F4,T0 blue=T27,T25 turn=blue")
    safe = chances(position, parse_rules("safe_start=yes"))["red"]
    assert safe > chances(position, DEFAULT)["red"] + 0.01

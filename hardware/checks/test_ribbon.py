import pytest
from ribbon import EVERY, ONE_SLIP, PEGS, RIGHT, Board, Currents, Placement, solve

# A Pi's GPIO; a modest load on its supplies; a 74HC165's diodes; the DRV5032's supply.
LIMITS = Currents(gpio=16, supply=50, diode=20, volts=5.5)


@pytest.fixture(scope="module")
def board(files):
    return Board(files)


@pytest.fixture(scope="module")
def found(board):
    return {placement: board.worst(placement) for placement in EVERY}


def harms(currents):
    return any(value > limit for value, limit in zip(currents, LIMITS, strict=True))


def test_no_placement_of_the_ribbon_does_harm(found):
    assert len(found) == 234
    assert {placement: each for placement, each in found.items() if harms(each)} == {}


def test_the_guide_gives_the_worst_currents(found, guide):
    worst = Currents(*map(max, zip(*found.values(), strict=True)))
    assert f"{worst.gpio:.0f} mA in a GPIO and {worst.supply:.0f} mA in a supply pin" in guide


@pytest.mark.parametrize("placement", [RIGHT, *ONE_SLIP], ids=str)
def test_one_slip_does_no_harm_even_when_the_two_supplies_share_a_ground(board, placement):
    assert not harms(board.worst(placement, shares_a_ground=True))


def test_placed_rightly_it_feeds_a_pull_up_for_each_peg(found):
    assert found[RIGHT].volts == pytest.approx(3.3, abs=0.01)
    assert PEGS * 0.33 < found[RIGHT].supply < 10


def test_planted_grounds_are_safe_when_right_and_short_5_volts_a_column_off(files):
    board = Board(files)
    board.header |= dict.fromkeys((6, 9, 14, 20, 25), board.ground)
    assert not harms(board.worst(RIGHT))
    assert board.worst(Placement(-1, 0, False)).supply > 10_000


def test_the_solver_conducts_through_a_diode_one_way():
    volts = solve([("in", "a", 999), ("in", "b", 999)], [("a", 0), (0, "b")], {"in": 5.5, 0: 0})
    assert (volts["a"], volts["b"]) == pytest.approx((0.505, 5.5), abs=1e-4)

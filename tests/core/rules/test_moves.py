from random import Random

import pytest

from support import model
from troubleboard.rules import (
    CLASSIC,
    HouseRules,
    IllegalMoveError,
    Move,
    Position,
    legal_moves,
    parse_position,
    play,
    side_has_finished,
)
from troubleboard.rules.moves import counted_holes
from troubleboard.rules.notation import parse_roll


@pytest.mark.parametrize(
    ("red", "roll", "expected"),
    [
        ("H,H,H,H", "die=5", ""),
        ("H,H,H,H", "die=6", "RH-T0"),
        ("T0,H,H,H", "die=6", "T0-T6"),
        ("T5,H,H,H", "die=3", "T5xT8"),
        ("T5,T7,H,H", "die=2", "T7-T9"),
        ("H,H,H,H", "die=1 enter_on=1,6", "RH-T0"),
        ("T27,H,H,H", "die=3", ""),
        ("T27,H,H,H", "die=4", "T27-RF4"),
        ("T27,H,H,H", "die=5", ""),
        ("T27,F4,H,H", "die=3", "T27-RF3"),
        ("F1,H,H,H", "die=3", "RF1-RF4"),
        ("F1,H,H,H", "die=1", ""),
        ("F1,H,H,H", "die=1 fill_in_order=no", "RF1-RF2"),
        ("T27,F4,H,H", "die=5 overshoot=bounce", "T27-RF3"),
        ("F4,H,H,H", "die=1 overshoot=bounce", ""),
        ("F4,H,H,H", "die=1 overshoot=bounce fill_in_order=no", "RF4-RF3"),
        ("F3,H,H,H", "die=2 overshoot=bounce fill_in_order=no", ""),
        ("F3,H,H,H", "die=5 overshoot=bounce fill_in_order=no", ""),
        ("T27,F1,H,H", "die=2 fill_in_order=no lane_jumps=no", "RF1-RF3"),
        ("T27,F4,H,H", "die=5 overshoot=bounce lane_jumps=no", ""),
    ],
)
def test_legal_moves(red, roll, expected):
    moves = legal_moves(*parse_roll(f"red={red} blue=T8,H,H,H turn=red {roll}"))
    assert " ".join(map(str, moves)) == expected


def test_moves_agree_with_a_model_that_walks_the_holes():
    random = Random(1)
    for _ in range(3000):
        players, rules = model.random_table(random)
        board, turn = model.random_board(random, players, rules), random.choice(players)
        position = parse_position(model.notation(board, players, turn, rules))
        for die in range(1, 7):
            moves = legal_moves(position, die, HouseRules(**rules))
            assert sorted(moves, key=tuple.__repr__) == sorted(
                model.moves(board, turn, die, rules), key=tuple.__repr__
            )


@pytest.mark.parametrize("seed", range(40))
def test_whole_games_conserve_pegs_and_follow_the_model(seed):
    random = Random(seed)
    players, options = model.random_table(random)
    rules = HouseRules(**options)
    position, board, earlier = Position.start(players, rules.pegs), {}, ()
    while len(position.unfinished) > 1:
        die, colour = min(random.randint(1, 7), 6), position.turn
        moves = legal_moves(position, die, rules)
        assert set(moves) == model.moves(board, colour, die, options, earlier)
        move = random.choice(moves or [None])
        position = play(position, die, move, rules)
        board = model.moved(board, colour, move) if move else board
        assert position.owners() == board
        turn, earlier = model.next_pop(board, players, colour, (die, move), options, earlier)
        assert position.turn == turn
        has_won = bool(model.winners(board, colour, options))
        assert side_has_finished(position, colour, rules) == has_won
        assert len(board) + sum(map(position.at_home, players)) == rules.pegs * len(players)
        assert parse_position(str(position)) == position


@pytest.mark.parametrize("move", [None, Move("T5", "T9"), Move("T5", "T8"), Move("RH", "T0")])
def test_play_refuses_what_the_roll_does_not_allow(move):
    position = parse_position("red=T5,H,H,H blue=T8,H,H,H turn=red")
    with pytest.raises(IllegalMoveError, match="a 3 allows T5xT8"):
        play(position, 3, move, CLASSIC)


def test_counting_follows_a_bounce():
    assert counted_holes("red", Move("T27", "RF2"), 6) == ["RF1", "RF2", "RF3", "RF4", "RF3"]

"""Seeded properties of the referee, through the emulated chips and the real drivers."""

from random import Random

import pytest

from support import model
from support.hands import board_of, home_holes, move_lines
from troubleboard.rules import HOLES, HouseRules
from troubleboard.sim.script.replay import Replay


def owed_move(random, table):
    """Stand a random position and pop a roll that has a move; half of them can capture."""
    wants_capture = random.random() < 0.5
    while True:
        players, rules = model.random_table(random)
        board, turn = model.random_board(random, players, rules), random.choice(players)
        die = random.randint(1, 6)
        moves = sorted(model.moves(board, turn, die, rules), key=str)
        if moves and (not wants_capture or any(move[2] for move in moves)):
            position = model.notation(board, players, turn, rules)
            table.play(f"rules {HouseRules(**rules)}\nposition {position}\npop {die}\nwait 600ms")
            return board, players, rules, turn, die, moves


@pytest.mark.parametrize("sensor_period", [1, 20, 50, 80])
def test_any_legal_move_is_tracked_in_any_order_of_hands(sensor_period):
    random = Random(sensor_period)
    for seed in range(60):
        table = Replay(seed=seed, sensor_period=sensor_period)
        board, players, rules, turn, die, moves = owed_move(random, table)
        move = random.choice([move for move in moves if move[2]] or moves)
        pegs = table.stage.pegs.on_board
        lines = move_lines(random, pegs, turn, move)
        bystanders = [hole for hole in board if hole not in move]
        if bystanders and random.random() < 0.5:
            bumped, at = random.choice(bystanders), random.randrange(len(lines))
            lines[at:at] = [f"lift {bumped}", f"place {bumped} {board[bumped]}"]
        for line in lines:
            # Only a hole that changes owner has to stay empty for long enough to be sampled.
            least = 110 if line == f"lift {move[1]}" else 0
            table.play(f"pace {random.randint(least, 700)}ms\n{line}")
        state = table.play("wait 500ms")
        after = model.moved(board, turn, move)
        assert (board_of(state), state["alarms"]) == (after, 0), (move, lines)
        if not model.winners(after, turn, rules):
            assert state["turn"] == model.next_pop(after, players, turn, (die, move), rules)[0]


def picture(board, players, rules):
    return set(board), {c: rules["pegs"] - list(board.values()).count(c) for c in players}


def test_no_illegal_picture_is_adopted_and_the_fix_leads_back():
    random = Random(7)
    alarms = 0
    for seed in range(120):
        table = Replay(seed=seed)
        board, players, rules, turn, _, moves = owed_move(random, table)
        legal = [board] + [model.moved(board, turn, move) for move in moves]
        pegs = table.stage.pegs.on_board
        for _ in range(random.randint(1, 3)):
            table.play(f"lift {random.choice(sorted(pegs))}")
            if random.random() < 0.8:
                table.play(f"place {random.choice([h for h in HOLES if h not in pegs])}")
            state = table.play(f"wait {random.choice([0, 400, 2000])}ms")
            assert board_of(state) in legal
        state = table.play("wait 6s")
        alarms += state["alarms"]
        for _ in range(20):
            if not state["lift"] and not state["place"]:
                break
            role = "lift" if state["lift"] else "place"
            hole = next(hole for hole, found in state["roles"].items() if found == role)
            state = table.play(f"{role} {hole}")
        state = table.play("wait 1s")
        assert board_of(state) in legal
        if state["alarms"] and state["phase"] != "over":
            homes = {c: len(set(home_holes(c)) & set(pegs)) for c in players}
            on_track = {hole for hole in pegs if hole[1] != "H"}
            assert (on_track, homes) == picture(board_of(state), players, rules)
    assert alarms > 60

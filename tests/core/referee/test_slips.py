"""Each slip in random positions, by people who then only obey the lights."""

from random import Random

import pytest

from support import model
from support.flicker import FlickeringTable
from support.hands import board_of, home_holes
from support.slips import SLIPS, UNNAMED_FLICKER, MishapError, People
from troubleboard.rules import HOLES, HouseRules
from troubleboard.sim.emulated import REAL_SENSOR_PERIODS_MS


def people_at_a_random_position(random):
    table = FlickeringTable(seed=random.randrange(10**6), sensor_period=REAL_SENSOR_PERIODS_MS)
    players, rules = model.random_table(random)
    people = People(table, random, players, rules)
    people.board, people.turn = model.random_board(random, players, rules), random.choice(players)
    position = model.notation(people.board, players, people.turn, rules)
    table.play(f"rules {HouseRules(**rules)}\nposition {position}")
    return people


def mishaps(trial, name, thorough):
    found = []
    for seed in range(1000 if thorough else 25):
        try:
            trial(Random(f"{name} {seed}"))
        except MishapError as mishap:
            found.append(f"{seed}: {mishap}")
    return found


@pytest.mark.parametrize("name", SLIPS)
def test_no_slip_ends_badly(name, thorough):
    chances, slip = SLIPS[name]

    def trial(random):
        choices = []
        while not choices:
            people = people_at_a_random_position(random)
            moves = people.roll()
            choices = moves and chances(people, moves)
        move = slip(people, random.choice(choices), moves)
        people.check_colours()
        result = model.moved(people.board, people.turn, move) if move else people.board
        assert board_of(people.state()) == result

    assert mishaps(trial, name, thorough) == []


def test_pegs_shuffled_with_several_in_the_air_end_in_their_own_holes_or_are_to_be_checked(
    thorough,
):
    def trial(random):
        people = people_at_a_random_position(random)
        holes = [move[1] for move in people.roll()] + random.sample(HOLES, 3)
        stage, most_in_air = people.table.stage, random.randint(1, 3)
        for _ in range(random.randint(1, 4)):
            while len(stage.pegs.hand) < random.randint(1, most_in_air):
                holes.append(random.choice(sorted(people.pegs)))
                people.act([f"lift {holes[-1]}"])
            colour, *others = random.sample([c for c, _ in stage.pegs.hand], len(stage.pegs.hand))
            # No board could tell that a Home got the wrong one of two pegs in the air.
            taken = {*people.pegs, *(h for c in others if c != colour for h in home_holes(c))}
            if free := [hole for hole in holes if hole not in taken]:
                people.act([f"place {random.choice(free)} {colour}"])
        state = people.table.play("wait 6s")
        if state["lift"] or state["place"]:
            people.obey_the_lights()
        elif not stage.pegs.hand and state["phase"] != "over":
            roles = {state["roles"][hole] for hole in people.swapped()}
            assert roles <= {"check", "movable", "capture"}  # A hint outranks a check.

    assert mishaps(trial, "shuffle", thorough) == []


def test_a_slow_flicker_is_named_and_then_costs_no_pop(thorough):
    def trial(random):
        people, hole = people_at_a_random_position(random), random.choice(HOLES)
        people.table.flicker(hole, random)
        if people.table.play("wait 20s")["faults"] != [hole]:
            raise MishapError(UNNAMED_FLICKER, hole)
        for _ in range(2):
            mover = people.take_turn()
            if model.has_finished(people.board, mover, people.rules):
                break
        assert people.holds == 0

    assert mishaps(trial, "flicker", thorough) == []


@pytest.mark.parametrize("hole", ["T12", "T5", "BH1", "GH1"])
def test_a_slow_flicker_does_not_stall_a_computer_player(hole):
    table = FlickeringTable()
    table.play("set computers.blue=easy\nposition red=T5,H,H,H blue=T20,H,H,H turn=blue\ndie 2")
    table.flicker(hole, Random(hole))
    table.play(f"wait 25s\nexpect phase=move die=2 faults={hole}")


def test_a_flicker_in_a_home_is_named_although_its_colour_keeps_moving():
    table = FlickeringTable()
    table.play("position red=T0,H,H,H blue=H,H,H,H turn=red")
    for hole in (0, 6, 12, 18):
        table.play(f"pop 6\nlift T{hole}\nplace T{hole + 6}\nwait 400ms")
        table.play("stick RH1 empty\nwait 500ms\nheal RH1\nwait 500ms\n" * 2)
    table.play("expect red=T24,H,H,H faults=RH1")


def test_no_flicker_is_named_with_the_chatter_window_at_zero():
    table = FlickeringTable()
    table.play("set times.chatter_window=0\nposition red=T5,H,H,H blue=T20,H,H,H turn=red")
    table.flicker("T12", Random(0))
    table.play("wait 1min\nexpect faults=-")


def test_a_pop_waits_for_a_hole_that_has_begun_to_flicker():
    table = FlickeringTable()
    table.play("position red=T5,H,H,H blue=T20,H,H,H turn=red\npace 700ms")
    table.play("stick T12 full\nheal T12\nstick T12 full\npace 500ms\npop 2\nheal T12")
    table.play("expect phase=move die=2 faults=- alarms=0")


def test_a_fidgeting_player_is_no_flicker():
    table = FlickeringTable()
    table.play("position red=T5,H,H,H blue=T20,H,H,H turn=red\npop 3\npace 800ms")
    table.play("lift T5\nplace T5\n" * 30 + "lift T20\nplace T20\n" * 5)
    table.play("lift T5\nplace T8")
    table.play("expect turn=blue faults=- alarms=0")

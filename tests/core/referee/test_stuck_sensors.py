from random import Random

import pytest

from support import model
from support.family import Family
from troubleboard.rules import HOLES
from troubleboard.sim.script.replay import Replay

SAMPLE = ["T0", "T12", "T27", "RH1", "GH3", "RF4", "BF1"]


@pytest.mark.parametrize("level", ["full", "empty"])
def test_a_game_is_started_and_finished_with_any_one_sensor_stuck(level, thorough):
    for hole in HOLES if thorough else SAMPLE:
        random = Random(f"{hole} {level}")
        owners = [colour for colour in model.ORDER if model.initial(colour) == hole[0]]
        players = sorted({"red", "blue", *owners}, key=model.ORDER.index)
        table = Replay(seed=random.randrange(1000))
        table.play(f"setup {' '.join(players)}\nstick {hole} {level}")
        family = Family(table, random, players)
        family.roll_off()
        state = family.play_to_a_win()
        assert set(state["faults"]) <= {hole, hole[:2]}, hole
        assert family.holds <= 2, hole


def test_a_sensor_stuck_in_an_empty_seats_home_is_no_player():
    table = Replay()
    table.play("setup red blue\nstick YH2 full")
    Family(table, Random(0), ["red", "blue"]).roll_off()
    table.play("expect phase=pop yellow=- faults=YH2")


class FamilyWithAGrownUp(Family):
    """When the dome does not help, the grown-up marks the dead sensors on the page."""

    dead = ()

    def pop(self, die):
        try:
            return super().pop(die)
        except AssertionError:
            state = self.table.play("wait 16s")
            assert state["phase"] == "setup" or {"key": "stuck", "values": {}} in state["prompts"]
            self.table.play("\n".join(f"ignore {hole}" for hole in self.dead))
            return super().pop(die)


def test_a_game_is_finished_with_two_sensors_stuck(thorough):
    """They lie within one pop of each other, and fail at set-up or in mid-game."""
    for seed in range(120) if thorough else range(4):
        random, table = Random(seed), Replay(seed=seed)
        family = FamilyWithAGrownUp(table, random, model.random_players(random))
        first = random.randrange(len(HOLES) - 6)
        family.dead = holes = HOLES[first], HOLES[first + random.randint(1, 6)]
        failure = "\n".join(f"stick {hole} {random.choice(['full', 'empty'])}" for hole in holes)
        table.play(f"setup {' '.join(family.players)}\n{failure if seed % 2 else ''}")
        family.roll_off()
        for _ in range(40):
            family.take_turn()
        table.play(f"wait 1s\n{failure}")
        family.play_to_a_win()

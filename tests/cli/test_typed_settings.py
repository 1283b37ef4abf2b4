"""What is typed on the command line, against what the family chose at the table."""

from contextlib import closing

import pytest

from support.page import prefer
from support.process import Sim
from support.stores import table_on
from troubleboard.rules import CLASSIC, QUICK

GAME = "position red=T5,H blue=T20,H turn=red"


def rule_settings(rules):
    return {f"rules.{option}": word for option, word in rules.as_words().items()}


@pytest.fixture
def folder(tmp_path):
    """The family has chosen Quick, a computer and a brightness, and is in mid-game."""
    table = table_on(tmp_path)
    with closing(table.stage):
        prefer(table, rule_settings(QUICK) | {"computers.blue": "easy", "brightness": "0.8"})
        assert table.play(GAME)["computers"] == {"blue": "easy"}
    return tmp_path


def remembered(folder):
    table = table_on(folder)
    with closing(table.stage):
        return table.stage.state()["settings"]


def test_what_is_typed_wins_for_its_run_alone(folder, tmp_path):
    before = remembered(folder)
    options = ("--rules", "classic", "--computer", "blue=human")
    with (tmp_path / "log").open("w") as log, Sim(folder, *options, stderr=log) as sim:
        assert sim.state()["computers"] == {}
        state = sim.play("setup red blue\npop 3")
        assert state["rules"] == CLASSIC.as_words()
        assert state["computers"] == {}
    assert "The resumed game keeps its own rules" in (tmp_path / "log").read_text()
    assert remembered(folder) == before


def test_a_run_with_another_value_erases_nothing(folder):
    with Sim(folder, "--set", "brightness=0.3") as sim:
        state = sim.post("settings", {"sound.volume": 0.25})
        assert state["settings"]["lights.brightness"] == "0.3"
    settings = remembered(folder)
    assert settings["lights.brightness"] == "0.8"
    assert settings["sound.volume"] == "0.25"


def test_nor_does_a_run_with_another_file(folder):
    (folder / "night.toml").write_text("[lights]\nbrightness = 0.1")
    with Sim(folder, "--config", folder / "night.toml") as sim:
        sim.post("settings", {"sound.volume": 0.25})
    assert {"lights.brightness": "0.8", "sound.volume": "0.25"}.items() <= remembered(
        folder
    ).items()


def test_the_table_can_still_change_what_was_typed_and_that_is_kept(folder):
    with Sim(folder, "--set", "brightness=0.3") as sim:
        sim.post("settings", {"lights.brightness": 0.6})
        assert sim.play("setup red blue")["settings"]["lights.brightness"] == "0.6"
    assert remembered(folder)["lights.brightness"] == "0.6"


def test_turning_quick_off_goes_back_to_the_typed_rules(tmp_path):
    choose_quick = "hold 1.1s\nplace T9\npop\nwait 300ms\nlift T9\nwait 300ms"
    with Sim(tmp_path, "--rules", "classic", "--set", "hold=1s") as sim:
        assert sim.play(choose_quick)["rules"] == QUICK.as_words()
        assert sim.play(choose_quick)["rules"] == CLASSIC.as_words()

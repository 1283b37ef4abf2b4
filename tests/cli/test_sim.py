import os
from unittest.mock import patch

import pytest

from support.fake_pi_system import trouble
from support.process import Sim


def test_pegs_and_game_outlive_the_process_and_nobody_else_may_have_its_port_or_store(tmp_path):
    with Sim(tmp_path) as sim:
        sim.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 2\nlift T5")
        sim.wait_for(lambda state: state["die"])
        busy = trouble("sim", "--no-browser", "--port", sim.port, "--state-dir", tmp_path / "other")
        second = trouble("sim", "--no-browser", "--port", 0, "--state-dir", tmp_path)
    assert (busy.exit_code, second.exit_code) == (1, 1)
    assert "--port" in busy.stderr
    assert "another troubleboard is using" in second.stderr
    with Sim(tmp_path) as sim:
        assert sim.state()["sim"]["hand"] == ["red"]
        sim.play("place T7")
        state = sim.wait_for(lambda state: state["phase"] != "move")
    assert (state["turn"], state["pegs"]["red"][0]) == ("blue", "T7")


def test_a_seed_makes_the_dice_repeatable(tmp_path):
    def roll(sim):
        before = sim.state()["events"]
        sim.play("pop")
        return sim.wait_for(lambda state: state["events"] > before and state["die"])["die"]

    def rolls(folder):
        with Sim(tmp_path / folder, "--seed", "5", "--set", "times.double_pop=0") as sim:
            sim.play("setup red green blue yellow")
            return [roll(sim) for _ in range(4)]

    assert rolls("first") == rolls("second") == [5, 3, 6, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--script", "nowhere"], "Name a file, or a demo: rolloff, hints"),
        (["--loop"], "--loop needs --script"),
        (["--set", "brightness"], "KEY=VALUE"),
        (["--rules", "modern"], "unknown preset"),
    ],
)
def test_bad_options_are_explained(arguments, message):
    result = trouble("sim", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_what_is_not_configured_is_not_imported(tmp_path):
    log = tmp_path / "imports"
    with (
        patch.dict(os.environ, PYTHONPROFILEIMPORTTIME="1"),
        log.open("w") as file,
        Sim(tmp_path / "state", stderr=file) as sim,
    ):
        sim.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3")
    imported = log.read_text()
    assert "aiohttp" in imported
    optional = ("paho", "troubleboard.mqtt", "mcp230", "multiprocessing", "pytest")
    assert [name for name in optional if name in imported] == []

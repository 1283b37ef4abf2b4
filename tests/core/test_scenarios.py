from importlib import resources
from pathlib import Path
from typing import get_args

import pytest

from troubleboard.config.settings import BoardSettings, Config
from troubleboard.config.wiring import with_board_named
from troubleboard.layout.wiring import FIRST_REVISION
from troubleboard.lights.flourishes import sparks_for
from troubleboard.lights.scene import journeys
from troubleboard.lights.styles import Role
from troubleboard.sim.script.replay import Replay
from troubleboard.themes.theme import theme_named

SCENARIOS = sorted((Path(__file__).parents[1] / "scenarios").glob("*.txt"))
DEMOS = sorted((resources.files("troubleboard.sim.simulator") / "demos").iterdir(), key=str)


@pytest.mark.parametrize("script", SCENARIOS + DEMOS, ids=lambda path: path.name)
@pytest.mark.parametrize(("seed", "sensor_period"), [(0, 50), (1, 50), (2, 80), (3, 1)])
def test_every_expectation_holds(script, seed, sensor_period):
    text = script.read_text()
    assert "\nexpect " in text
    Replay(seed=seed, sensor_period=sensor_period).play(text)


@pytest.mark.parametrize("script", SCENARIOS, ids=lambda path: path.name)
def test_every_expectation_holds_on_expanders_with_one_pixel_a_hole(script):
    board = BoardSettings(sensor_kind="mcp23017")
    Replay(Config(board=board, wiring=FIRST_REVISION)).play(script.read_text())


@pytest.mark.parametrize("script", SCENARIOS, ids=lambda path: path.name)
def test_every_expectation_holds_on_the_printed_boards_reeds(script):
    Replay(with_board_named(Config(), "printed"), sensor_period=1).play(script.read_text())


def test_the_demos_show_every_role():
    seen = set()
    for demo in DEMOS:
        table = Replay()
        for line in demo.read_text().splitlines():
            seen |= set(table.play(line)["roles"].values())
    assert seen == set(get_args(Role))


@pytest.mark.parametrize("script", SCENARIOS, ids=lambda path: path.name)
def test_lights_follow_roles_and_jumping_the_clock_changes_nothing(script, monkeypatch):
    lines, jumping, jumped = script.read_text().splitlines(), Replay(), []
    for line in lines:
        jumped.append(state := jumping.play(line))
        if jumping.stage.is_powered and jumping.stage.sim_state()["plugged"]:
            view, now = jumping.stage.daemon.table.view, jumping.stage.now
            passing = {hole for each in journeys(view, now) for hole in each.holes}
            sparks, styles = sparks_for(view), theme_named("default").lights.styles
            passing |= {s.hole for s in sparks if s.light.since <= now < s.ends_at(styles)}
            passing -= state["roles"].keys()
            assert state["pixels"].keys() - passing == state["roles"].keys(), line
    monkeypatch.setattr("troubleboard.sim.emulated.EmulatedBoard.is_quiet", lambda self: False)
    plodding = Replay()
    assert [plodding.play(line) for line in lines] == jumped

"""The files of docs/recipes.md, and the fixture that they use. .ci/packaging.sh installs them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.browser_table import VirtualTable
from support.fake_pi_system import trouble
from troubleboard.boards.sensors.kinds import sensor_kind

RECIPES = Path(__file__).parents[2] / "docs/recipes"
REPORTING_LAMP = """
import runpy, sys
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPin

class Pin(MockPin):
    def _change_state(self, value):
        if super()._change_state(value):
            print(self.info.name, value, flush=True)

Device.pin_factory = MockFactory(pin_class=Pin)
runpy.run_path(sys.argv.pop(1))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves on the path what pip would."""

    def install(entry_point, source):
        (tmp_path / "kind-1.dist-info").mkdir()
        (tmp_path / "kind-1.dist-info/METADATA").write_text("Name: kind\nVersion: 1\n")
        entry_points = f"[troubleboard.sensors]\n{entry_point}\n"
        (tmp_path / "kind-1.dist-info/entry_points.txt").write_text(entry_points)
        module = re.search(r"= (\w+)", entry_point)[1]
        (tmp_path / f"{module}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, module, raising=False)

    yield install
    sensor_kind.cache_clear()


def test_the_page_shows_each_file_as_it_is():
    page = (RECIPES.parent / "recipes.md").read_text(encoding="utf-8")
    files = [path for path in RECIPES.rglob("*.*") if path.suffix in (".py", ".toml")]
    assert len(files) == 7
    assert [path.name for path in files if f"\n{path.read_text()}```" not in page] == []


def test_the_lamp_flashes_for_a_capture(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act("position red=T5,H,H,H blue=T8,H,H,H turn=red")
        command = [sys.executable, "-c", REPORTING_LAMP, RECIPES / "lamp.py", table.url[:-1]]
        environment = os.environ | {"no_proxy": "*"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as lamp:
            try:
                assert lamp.stdout.readline() == "Watching.\n"
                table.act("pop 3", "lift T8", "place BH4", "lift T5", "place T8", "wait 1s")
                seen = [lamp.stdout.readline() for _ in range(3)]
                assert seen == ["GPIO23 True\n", "GPIO23 False\n", "GPIO23 True\n"]
            finally:
                lamp.kill()


def test_the_bully_plays_a_match(monkeypatch):
    monkeypatch.chdir(RECIPES)
    result = trouble("match", "bully:choose", "easy", "--games=10", "--json")
    bully = json.loads(result.output)["players"][0]
    assert (bully["level"], bully["failures"], bully["wins"] > 0) == ("bully:choose", 0, True)


def test_the_recipes_own_tests_pass_in_a_project_of_their_own(tmp_path, install):
    source = (RECIPES / "pcf8575/trouble_pcf8575.py").read_text()
    install("pcf8575 = trouble_pcf8575:Pcf8575s", source)
    for test in RECIPES.rglob("test_*.py"):
        shutil.copy(test, tmp_path)
    command = [sys.executable, "-m", "pytest", "-q"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in result.stdout, result.stdout
    result = trouble("selftest", "--sim", "--set=sensor_kind=pcf8575", "--plant=dead=T5")
    assert "(chip 0x21 P05)" in result.output


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("import no_such_driver", 2, "does not load (No module named 'no_such_driver')"),
        ("Kind = 5", 2, "no subclass of Sensors"),
        ("class Kind(Sensors): pass", 2, "has no emulated chips"),
        ("class Kind(Sensors):\n emulated = Chips\n def __init__(s, h): 1/0", 1, "does not start"),
        ("class Kind(Sensors):\n emulated = Chips\n def read(s): 1/0", 1, "division by zero"),
        ("class Kind(Sensors):\n emulated = Chips\n def read(s): return 9", 1, "signature"),
    ],
)
def test_a_broken_plug_in_is_explained(install, source, status, words, caplog):
    install("mine = my_kind:Kind", f"from troubleboard.boards.sensors import *\n{source}")
    result = trouble("selftest", "--sim", "--set=sensor_kind=mine")
    assert (result.exit_code, words in result.output + caplog.text) == (status, True), result.output


def test_the_fixture_plays_a_game_to_its_end(table):
    table.set("rules.pegs=1")
    table.position("red=H blue=H turn=red")
    for die, source, target in [(6, "RH", "T0"), (2, "T0", "T2")]:
        table.pop(die)
        table.move(source, target)
    assert (table.state["pegs"], table.state["turn"]) == ({"red": ["T2"], "blue": ["H"]}, "blue")
    while table.state["phase"] != "over":
        table.pop()
        for move in table.state["moves"][:1]:
            table.move(move["from"], move["to"])
    assert table.events[-1] == {"event": "won", "colours": table.state["winners"]}
    assert table.state["alarms"] == 0


def test_the_fixture_lets_the_board_answer_a_wrong_move_and_refuses_an_impossible_one(table):
    assert (len(table.state["pegs"]), table.state["turn"], table.events) == (4, "red", [])
    table.pop(6)
    table.move("RH", "T1")
    table.wait(2)
    assert table.state["lift"] == ["T1"]
    with pytest.raises(ValueError, match="T5 holds no peg"):
        table.move("T5", "T8")


def test_the_fixture_waits_for_seconds_or_a_time_and_explains_anything_else(table):
    table.set("sleep=3s")
    table.wait("1s")
    table.wait(1)
    assert table.lights
    table.wait("1500ms")
    assert not table.lights
    for bad in ("soon", "1", None, -1, float("nan")):
        with pytest.raises(ValueError, match="ms"):
            table.wait(bad)

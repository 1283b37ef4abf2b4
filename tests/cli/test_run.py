"""`trouble run` itself, in real time, with only the lowest layer faked."""

import json
import re
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pi_process import trouble_on
from support.fake_pi_system import trouble
from support.process import eventually
from troubleboard.boards import machine
from troubleboard.config.calibration import FILE_NAME, encoded
from troubleboard.config.settings import BoardSettings
from troubleboard.service.rehearsal import shuffled_wiring

HOMES = {"red": "RH", "blue": "BH"}
STARTS = {"red": "T0", "blue": "T14"}
QUICK = ("times.double_pop=50ms", "times.settle=50ms", "times.tumble=0ms")


class Table:
    def __init__(self, process, hands, output):
        self._process, self._hands, self._output = process, hands, output
        self._address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", self.log()))[0]

    def log(self):
        text = self._output.read_text()
        assert self._process.poll() is None, text
        return text

    def state(self):
        with build_opener(ProxyHandler({})).open(f"{self._address}/api/state", timeout=20) as reply:
            return json.load(reply)

    def pop_until(self, look):
        """The dice are the system's own, and a busy computer may miss a press."""

        def pop_and_look():
            self._hands.press()
            time.sleep(0.08)
            self._hands.release()
            time.sleep(0.1)
            return look()

        eventually(pop_and_look)


@needs_pi_drivers
@pytest.mark.parametrize(
    ("gpio", "light_driver", "sensors"),
    [
        ("lgpio", "spi", "74hc165"),
        ("rpigpio", "pwm", "74hc165"),
        ("lgpio", "pwm", "mcp23017"),
        ("rpigpio", "spi", "matrix"),
    ],
)
def test_a_turn_is_played(tmp_path, gpio, light_driver, sensors):
    wired_as = BoardSettings(light_driver=light_driver, sensor_kind=sensors)
    pi = FakePi(root=light_driver == "pwm", wired_as=wired_as)
    settings = (f"gpio={gpio}", f"light_driver={light_driver}", f"sensor_kind={sensors}", *QUICK)
    options = [f"--set={setting}" for setting in (*settings, "rules.enter_on=1,2,3,4,5,6")]
    command = ("run", "--port=0", f"--state-dir={tmp_path / 'state'}", *options)
    with trouble_on(pi, tmp_path, *command) as (process, hands):
        hands.stand([f"{home}{number}" for home in HOMES.values() for number in range(1, 5)])
        table = Table(process, hands, tmp_path / "output")
        table.pop_until(lambda: table.state()["phase"] == "move")
        state = table.state()
        colour = state["turn"]
        eventually(lambda: f"{colour} pops {state['die']}" in table.log())
        start = STARTS[colour]
        eventually(lambda: start in hands.lights())
        assert f"{HOMES[colour]}1" in hands.lights()

        hands.set_peg(f"{HOMES[colour]}1", False)
        hands.set_peg(start, True)
        eventually(lambda: table.state()["pegs"][colour] == [start, "H", "H", "H"])
        eventually(lambda: f"{colour} moves {HOMES[colour]} to {start}" in table.log())

        hands.set_peg("T20", True)
        table.pop_until(lambda: "refused" in table.log())
        eventually(lambda: table.state()["lift"] == ["T20"] and "T20" in hands.lights())

        hands.unplug()
        eventually(lambda: table.state()["faults"] == ["link"])
        eventually(lambda: "fault: link" in table.log())
        hands.replug()
        eventually(lambda: table.state()["faults"] == [])
        eventually(lambda: start in hands.lights())

        process.terminate()
        assert process.wait(20) == 0
        assert hands.parting_lights() == {}
    assert "Traceback" not in (tmp_path / "output").read_text()


@needs_pi_drivers
def test_a_pi_with_spi_off_gets_one_line(tmp_path):
    pi = FakePi(absent=["spidev0.0", "spidev0.1"])
    with trouble_on(pi, tmp_path, "run", "--port=0", f"--state-dir={tmp_path}") as (process, _):
        assert process.wait(20) > 0
    (line,) = (tmp_path / "output").read_text().splitlines()
    assert "raspi-config" in line


@pytest.mark.skipif(machine.is_pi(), reason="this computer is a Pi")
def test_off_a_pi_it_says_so(tmp_path):
    command = [sys.executable, "-m", "troubleboard", "run", "--port=0", f"--state-dir={tmp_path}"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=20)
    assert result.returncode > 0
    (line,) = result.stderr.splitlines()
    assert "not a Raspberry Pi" in line
    assert "trouble sim" in line
    assert list(tmp_path.iterdir()) == []


@needs_pi_drivers
def test_it_plays_by_the_calibration_and_the_file(tmp_path):
    wiring = shuffled_wiring(2)
    (tmp_path / FILE_NAME).write_bytes(encoded(wiring))
    (tmp_path / "my.toml").write_text("[board]\nload_pin = 24\n[web]\nport = 0", encoding="utf-16")
    pi = FakePi(wiring=wiring, wired_as=BoardSettings(load_pin=24))
    command = ("run", "--config=my.toml", f"--state-dir={tmp_path}", "--set=fix_wrong=0")
    with trouble_on(pi, tmp_path, *command) as (process, hands):
        hands.stand([f"{home}{number}" for home in HOMES.values() for number in range(1, 5)])
        table = Table(process, hands, tmp_path / "output")
        table.pop_until(lambda: list(table.state()["pegs"]) == ["red", "blue"])
        hands.set_peg("T20", True)
        eventually(lambda: table.state()["lift"] == ["T20"] and "T20" in hands.lights())


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--config=nowhere.toml", "nowhere.toml"),
        ("--computer=blue", "blue=strong"),
        ("--computer=pink=easy", "unknown colour"),
        ("--set=button_pin=10", "GPIO10 is taken by SPI"),
        ("--set=matrix_rows=4,5", "length >= 8"),
        ("--set=wiring.full_level=1", "trouble calibrate"),
    ],
)
def test_a_bad_setting_is_status_2_which_systemd_does_not_retry(tmp_path, option, words):
    result = trouble("run", "--state-dir", tmp_path, option)
    (line,) = result.output.splitlines()
    assert (result.exit_code, words in line) == (2, True)

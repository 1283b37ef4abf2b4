"""A new maker takes the tools from a bare string of pixels to all sixty sensors."""

import json
import os
import select
from dataclasses import replace

import pytest

from support.fake_pi import needs_pi_drivers
from support.fake_pi_system import builder_at, hurried, pi_system, tools_on_a_pico, trouble
from support.fake_pico import raw_pty
from support.fake_running_board import STRING
from troubleboard.config.calibration import FILE_NAME, calibrated_wiring, encoded
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.light_order import LightOrder
from troubleboard.layout.wiring import BY_QUADRANT, REFERENCE, UNUSED, Wiring
from troubleboard.service.bench.instruction import BACK, ENTER, NO_MORE, SKIP_QUARTER, Ask
from troubleboard.service.bench.terminal import Terminal
from troubleboard.service.rehearsal import Builder

CONFIG = "etc/troubleboard/config.toml"
EIGHT = BY_QUADRANT[7::-1]
RED_LIGHTS = STRING[:17]
TO_COME = "RH2, RH3, RH4, RF1, RF2, RF3, RF4, green's quarter, blue's quarter and yellow's quarter"


@pytest.fixture(autouse=True)
def _hurried():
    with hurried():
        yield


def succeeding(*arguments):
    result = trouble(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def doctor(*options):
    return {c["name"]: c for c in json.loads(succeeding("doctor", "--json", *options))["checks"]}


def saved(folder, wiring):
    (folder / FILE_NAME).write_bytes(encoded(wiring))
    return "--sim", "--state-dir", folder


@needs_pi_drivers
def test_a_button_and_a_string_are_enough_for_every_tool(tmp_path):
    only = {"absent": ["spidev0.1", "i2c-1"], "busy_pins": [25]}
    wired_as = BoardSettings(sensor_kind="none")
    with (
        pi_system(tmp_path, wired_as=wired_as, wiring=Wiring((), STRING), **only) as system,
        builder_at(system.pi.emulated, system.pi.clock),
    ):
        system.write(CONFIG, "board.sensor_kind = 'none'")
        assert "not calibrated" in doctor()["lights"]["detail"]
        assert "played in light" in succeeding("calibrate")
        assert calibrated_wiring(system.state_dir) == Wiring((), STRING[:73])
        assert "The board is sound" in succeeding("selftest")
        assert doctor()["lights"]["status"] == "ok"


@pytest.mark.posix
def test_and_they_are_enough_on_a_pico(tmp_path):
    with tools_on_a_pico(tmp_path, Wiring((), RED_LIGHTS[:5])) as (_, options):
        for tool in ("calibrate", "selftest"):
            assert "played in light" in succeeding(tool, *options, "--set=sensor_kind=none")
    assert calibrated_wiring(tmp_path / "state").lights == RED_LIGHTS[:5]


@needs_pi_drivers
@pytest.mark.parametrize("kind", ["74hc165", "mcp23017"])
def test_eight_sensors_and_a_quarters_lights_are_no_failure(tmp_path, kind):
    wiring, wired_as = Wiring(EIGHT, RED_LIGHTS), BoardSettings(sensor_kind=kind, mcp_chips=1)
    with (
        pi_system(tmp_path, wired_as=wired_as, wiring=wiring) as system,
        builder_at(system.pi.emulated, system.pi.clock),
    ):
        system.write(CONFIG, f"[board]\nsensor_kind = '{kind}'\nmcp_chips = 1")
        assert f"Sensors are still to come for {TO_COME};" in succeeding("calibrate")
        assert calibrated_wiring(system.state_dir) == wiring
        assert "8 of 8 sensors passed" in succeeding("selftest")
        checks = doctor()
    assert checks["wiring"]["status"] == "ok"
    assert TO_COME in checks["sensors"]["detail"]
    assert "for green's quarter, blue's" in checks["lights"]["detail"]


def test_a_later_calibration_asks_only_for_what_is_new(tmp_path, monkeypatch):
    whole, asked = replace(REFERENCE, lights=STRING[:73]), []

    class Noting(Builder):
        def _obey(self, instruction):
            asked.append(
                instruction.holes[0] if instruction.ask is Ask.PLACE else instruction.heading
            )
            return super()._obey(instruction)

    monkeypatch.setattr("troubleboard.cli._tool.Builder", Noting)
    monkeypatch.setattr("troubleboard.cli.calibrate.shuffled_wiring", lambda *_: whole)
    first = Wiring(REFERENCE.sensors[:8], RED_LIGHTS)
    output = succeeding("calibrate", *saved(tmp_path, first), "--pixels-per-hole=1")
    assert calibrated_wiring(tmp_path) == whole
    assert [hole for hole in asked if hole in BY_QUADRANT] == list(BY_QUADRANT[8:])
    assert next(each for each in asked if "pixel" in each).startswith("Lights, pixel 18,")
    assert "to come" not in output


def test_calibrating_with_no_sensors_keeps_those_that_were_saved(tmp_path):
    options = saved(tmp_path, Wiring(EIGHT, REFERENCE.lights, full_level=1))
    succeeding("calibrate", *options, "--set=sensor_kind=none")
    wiring = calibrated_wiring(tmp_path)
    assert wiring.lights != REFERENCE.lights
    assert wiring == Wiring(EIGHT, wiring.lights, full_level=1)


def test_sensors_that_are_typed_in_the_configuration_leave_the_lights_to_calibrate(tmp_path):
    (tmp_path / "my.toml").write_text(f"wiring.sensors = '{' '.join(EIGHT)}'")
    output = succeeding("calibrate", "--sim", "--config", tmp_path / "my.toml")
    assert "Move the peg" not in output
    assert "67 lights" in output


def test_the_doctor_names_the_hole_that_a_table_leaves_out(tmp_path):
    table = " ".join(REFERENCE.sensors).replace("T6", UNUSED)
    (tmp_path / "my.toml").write_text(f"[wiring]\nname = 'rev2'\nsensors = '{table}'")
    check = doctor("--sim", "--config", tmp_path / "my.toml")["sensors"]
    assert check["status"] == "warn"
    assert "still to come for T6;" in check["detail"]
    assert "wiring.sensors" in check["remedy"]


def answering(monkeypatch, ask, keys):
    """Have the builder type these keys, one string of them each time that this is asked."""
    keys = iter(keys)

    class Typist(Builder):
        def _obey(self, instruction):
            typed = next(keys, None) if instruction.ask is ask else None
            yield from super()._obey(instruction) if typed is None else typed

    monkeypatch.setattr("troubleboard.cli._tool.Builder", Typist)


def test_the_selftest_takes_one_quarter(tmp_path, monkeypatch):
    answering(monkeypatch, Ask.PLACE, [SKIP_QUARTER, *[None] * 15, NO_MORE])
    options = saved(tmp_path, replace(REFERENCE, lights=RED_LIGHTS))
    output = succeeding("selftest", *options, "--plant=dead=T0", "--plant=dead=T14")
    assert "15 of 60 sensors passed, and 45 were skipped" in output


def test_slips_in_typing_are_refused_or_taken_back(tmp_path, monkeypatch):
    typed = [f"t28{ENTER}rh5{BACK}1{ENTER}", f"rh1{ENTER}t9{ENTER}", BACK, ENTER, NO_MORE]
    answering(monkeypatch, Ask.FOLLOW_THE_LIGHT, typed)
    output = succeeding("calibrate", "--sim", "--state-dir", tmp_path, "--set=sensor_kind=none")
    assert calibrated_wiring(tmp_path).lights == ("RH1", "RH2")
    assert "Type a name from the drawing" in output
    assert "RH1 has a light already" in output


def test_most_of_a_tidy_string_is_guessed():
    guesses = [LightOrder(list(STRING[:at]), 100).guess(1) for at in range(len(STRING))]
    assert sum(guess == name for guess, name in zip(guesses, STRING, strict=True)) > 67 * 3 / 4


@pytest.mark.posix
def test_keys_that_come_together_all_count_and_arrows_do_not(monkeypatch):
    keyboard, line = raw_pty()
    with os.fdopen(line) as stdin, os.fdopen(keyboard, "wb", buffering=0):
        monkeypatch.setattr("sys.stdin", stdin)
        os.write(keyboard, b"T1\x1b[D\x082\r")
        select.select([stdin], [], [], 30)
        assert "".join(iter(Terminal().key, None)) == f"t1{BACK}2{ENTER}"

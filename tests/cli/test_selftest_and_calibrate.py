import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from support.fake_pi import needs_pi_drivers
from support.fake_pi_system import builder_at, hurried, pi_system, tools_on_a_pico, trouble
from troubleboard.config.calibration import calibrated_wiring
from troubleboard.service.rehearsal import Builder, shuffled_wiring

WIRING = shuffled_wiring(0)


def test_the_selftest_runs_on_the_simulator():
    result = trouble("selftest", "--sim", "--plant", "dead=t5", "--plant", "bridge=T8,GH1")
    assert result.exit_code == 1
    for words in ("dead T5: ", "register 3 D5", "bridged T8, GH1: ", "57 of 60 sensors passed"):
        assert words in result.output


def test_calibration_runs_on_the_simulator_over_a_damaged_one(tmp_path):
    for name in ("calibration.json", "calibration-unfinished.json"):
        (tmp_path / name).write_text('{"sensors": {"T0": 1, "T1": 1}}')
    assert trouble("calibrate", "--sim", "--state-dir", tmp_path).exit_code == 0
    assert calibrated_wiring(tmp_path) == WIRING
    assert [path.name for path in tmp_path.iterdir()] == ["calibration.json"]


@pytest.mark.posix
def test_under_sudo_a_new_state_folder_belongs_to_its_parents_owner(tmp_path):
    with suppress(PermissionError):
        os.chown(tmp_path, 1234, 5678)
    assert trouble("calibrate", "--sim", "--state-dir", tmp_path / "new/state").exit_code == 0
    made = list(tmp_path.rglob("*"))
    assert [path.stat().st_uid for path in made] == [tmp_path.stat().st_uid] * 3


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("my.toml", "[wiring]\nfull_level = 0", "overrides a calibration"),
        ("calibration.json", '{"format": 2}', "newer troubleboard"),
    ],
)
def test_a_calibration_that_would_be_wasted_is_not_begun(tmp_path, name, text, words):
    (tmp_path / "my.toml").touch()
    (tmp_path / name).write_text(text)
    result = trouble(
        "calibrate", "--sim", "--state-dir", tmp_path, "--config", tmp_path / "my.toml"
    )
    (line,) = result.output.splitlines()
    assert (result.exit_code, words in line, (tmp_path / name).read_text()) == (2, True, text)


@needs_pi_drivers
def test_a_dropped_connection_loses_nothing_and_restarts_the_service(tmp_path):
    headings = []

    class OverSsh(Builder):
        def tell(self, prompt):
            assert system.commands.state == "inactive"
            headings.append(prompt.heading)
            if prompt.heading.startswith("Lights, pixel 9,") and headings.count(headings[-1]) == 1:
                signal.raise_signal(signal.SIGHUP)
            super().tell(prompt)

    with pi_system(tmp_path, root=True, wiring=WIRING) as system:
        system.install_service()
        with suppress(PermissionError):
            os.chown(system.state_dir, 4321, 4321)
        with builder_at(system.pi.emulated, system.pi.clock, OverSsh):
            assert trouble("calibrate").exit_code == 130
            assert (system.commands.state, system.pi.emulated.lights()) == ("active", {})
            assert trouble("calibrate").exit_code == 0
            assert headings.count("Sensors, 30 of 60 done") == 1
            assert sum(heading.startswith("Lights, pixel 8,") for heading in headings) == 1
            assert "The board is sound" in trouble("selftest").output
        assert system.service_actions() == ["stop", "start"] * 3
    assert calibrated_wiring(system.state_dir) == WIRING
    folder, file = system.state_dir.stat(), (system.state_dir / "calibration.json").stat()
    assert (file.st_uid, file.st_gid) == (folder.st_uid, folder.st_gid)


@needs_pi_drivers
@pytest.mark.parametrize("tool", ["selftest", "calibrate"])
def test_without_sudo_the_service_is_left_alone(tmp_path, tool):
    with pi_system(tmp_path) as system:
        system.install_service()
        result = trouble(tool)
    assert result.output == "Error: the service holds the board: run this with sudo\n"
    assert (result.exit_code, system.service_actions()) == (1, [])


@pytest.mark.posix
@hurried()
def test_both_work_through_a_pico(tmp_path):
    with tools_on_a_pico(tmp_path, WIRING) as (pico, options):
        assert trouble("calibrate", *options).exit_code == 0
        assert calibrated_wiring(tmp_path / "state") == WIRING
        pico.chips.stick("T5", False)
        result = trouble("selftest", *options)
        assert result.output.splitlines()[0].startswith("dead T5"), result.output
        assert "59 of 60" in result.output


@pytest.mark.posix
def test_a_terminal_takes_single_keys_and_is_put_back():
    import termios

    screen, terminal = os.openpty()
    modes, seen = termios.tcgetattr(terminal), b""
    command = [sys.executable, "-m", "troubleboard", "selftest", "--sim"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        for awaited, key in ((b"q: stop", b"Q"), (b"Stopped.", b"")):
            while awaited not in seen:
                assert select.select([screen], [], [], 30)[0], seen
                seen += os.read(screen, 65536)
            os.write(screen, key)
    assert (process.returncode, termios.tcgetattr(terminal)) == (130, modes)
    assert b"RH1" in seen
    assert b"\x1b[?25h" in seen
    os.close(screen)
    os.close(terminal)

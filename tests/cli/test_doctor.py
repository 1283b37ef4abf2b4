import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from support.browser_games import random_game
from support.fake_pi import needs_pi_drivers
from support.fake_pi_system import pi_system, trouble
from support.fake_pico import FakePico
from support.stores import resumed, save, sql
from troubleboard.config.settings import BoardSettings
from troubleboard.game import events
from troubleboard.layout.wiring import REFERENCE
from troubleboard.rules import HOLES
from troubleboard.service.rehearsal import shuffled_wiring
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory

PWM = {"wired_as": BoardSettings(light_driver="pwm"), "root": True}
CONFIG = "etc/troubleboard/config.toml"


def troubles(*options):
    """Each check that did not pass, as its status and its words."""
    result = trouble("doctor", "--json", *options)
    report = json.loads(result.stdout)
    bad = [check for check in report["checks"] if check["status"] in ("warn", "fail")]
    assert all(check["remedy"] and "troubleshooting" not in check["remedy"] for check in bad)
    assert report["ok"] == all(check["status"] == "warn" for check in bad)
    assert result.exit_code == (not report["ok"])
    return {c["name"]: f"{c['status']}: {c['detail']} -> {c['remedy']}" for c in bad}


def only(found, name, words):
    assert list(found) == [name], found
    assert words in found[name]


@needs_pi_drivers
@pytest.mark.parametrize("lights", ["spi", "pwm"])
@pytest.mark.parametrize("model", [3, 4, 5])
def test_a_sound_pi_passes(tmp_path, model, lights):
    with pi_system(tmp_path, model=model, **PWM if lights == "pwm" else {}) as system:
        system.pi.emulated.stand(["T5"])
        assert troubles(f"--set=light_driver={lights}") == {}
        assert "pegs seen: T5" in trouble("doctor", f"--set=light_driver={lights}").output
        assert system.pi.handles == []


@needs_pi_drivers
@pytest.mark.parametrize(
    ("pi", "name", "words"),
    [
        ({"absent": ["spidev0.0", "spidev0.1"]}, "spi", "raspi-config"),
        ({"absent": ["lgpio"]}, "packages", "`pi` extra"),
        ({"absent": ["gpiod"]}, "packages", "gpiod cannot be imported"),
        ({"absent": ["gpiochip0"]}, "gpiochip", "40-pin header"),
        ({"forbidden": ["spidev0.1"]}, "permissions", "usermod -aG spi"),
        ({"busy_pins": [25]}, "wiring", "GPIO25 cannot be claimed"),
        ({"wired_as": BoardSettings(load_pin=24)}, "wiring", "SH/LD"),
        ({"wiring": shuffled_wiring(0)}, "wiring", "trouble calibrate"),
        ({"wiring": replace(REFERENCE, full_level=1)}, "sensors", "60 holes read full"),
    ],
)
def test_a_fault_in_the_pi_is_found(tmp_path, pi, name, words):
    with pi_system(tmp_path, **pi):
        only(troubles(), name, words)


@needs_pi_drivers
@pytest.mark.parametrize(
    ("plant", "name", "words"),
    [
        (lambda s: s.firmware(core_freq_min=200), "core clock", "core_freq_min=500"),
        (lambda s: s.firmware(400, 0), "core clock", "fail"),
        (lambda s: s.firmware(throttled="0x50005"), "power", "fail"),
        (lambda s: s.firmware(throttled="0x50000"), "power", "warn"),
        (lambda s: s.write("etc/os-release", "VERSION_CODENAME=bullseye"), "os", "Bookworm"),
        (lambda s: s.write("proc/device-tree/compatible", "pine64,"), "model", "trouble sim"),
        (lambda s: s.write(CONFIG, "[web]\nprot = 1"), "configuration", "-> did you mean port?"),
        (lambda s: s.write(s.state_dir / "calibration.json", "{"), "configuration", "calibrate"),
        (lambda s: s.write(s.state_dir / FILE_NAME, "x" * 999), "store", "is damaged"),
        (lambda s: s.pi.emulated.unplug(), "wiring", "every input reads low"),
        (lambda s: s.pi.emulated.chatter("GF2"), "sensors", "GF2"),
        (lambda s: s.install_service(), "wiring", "warn: the service holds the board"),
    ],
)
def test_a_fault_in_the_system_is_found(tmp_path, plant, name, words):
    with pi_system(tmp_path) as system:
        plant(system)
        only(troubles(), name, words)


@needs_pi_drivers
@pytest.mark.parametrize(
    ("root", "is_installed", "remedy"),
    [
        (True, False, "apt install raspi-utils"),
        (False, False, "apt install raspi-utils"),
        (True, True, "to see why"),
        (False, True, "run this with sudo"),
    ],
)
def test_a_silent_vcgencmd_gets_the_remedy_that_fits(tmp_path, root, is_installed, remedy):
    with pi_system(tmp_path, root=root) as system:
        system.commands.add("vcgencmd", "exit 255")
        if not is_installed:
            (system.commands.folder / "vcgencmd").unlink()
        found = troubles()
    assert list(found) == ["core clock", "power"]
    assert all(words.startswith("warn") and remedy in words for words in found.values())


@needs_pi_drivers
def test_audio_clashes_only_with_pwm(tmp_path):
    with pi_system(tmp_path, **PWM) as system:
        system.write("proc/asound/cards", " 0 [Headphones ]: bcm2835_headpho - bcm2835 Headphones")
        assert troubles() == {}
        only(troubles("--set=light_driver=pwm"), "audio", "--lights pwm")


@needs_pi_drivers
def test_the_pwm_driver_takes_capabilities_for_root(tmp_path):
    with pi_system(tmp_path, **PWM | {"root": False}) as system:
        system.write("proc/self/status", "CapEff:\t0000000000020000\n")
        only(troubles("--set=light_driver=pwm"), "wiring", "needs root")
        system.write("proc/self/status", "CapEff:\t0000000000020002\n")
        assert troubles("--set=light_driver=pwm") == {}


@needs_pi_drivers
def test_under_sudo_it_is_the_service_that_is_judged(tmp_path):
    with pi_system(tmp_path, root=True) as system:
        system.install_service()
        assert (troubles(), system.service_actions()) == ({}, ["stop", "start"])
        only(troubles("--set=light_driver=pwm"), "permissions", "--lights pwm")
        (system.root / "dev/spidev0.0").chmod(0o600)
        only(troubles(), "permissions", "the service may not use /dev/spidev0.0")
        system.install_service("failed")
        only(troubles(), "service", "journalctl")
        system.write("etc/passwd", "troubleboard:x:4321:1::/:/usr/sbin/nologin\n")
        only(troubles(), "store", "chown -R troubleboard")


@needs_pi_drivers
def test_a_service_that_was_stopped_stays_so(tmp_path):
    with pi_system(tmp_path, root=True) as system:
        system.install_service("inactive")
        only(troubles(), "service", "enable --now")
        assert system.service_actions() == []


def _stored_game(folder):
    store = Store(folder)
    start = events.Started("red=H,H,H,H blue=H,H,H,H turn=red", "", False)
    store.write([Entry.now(start)], Memory())
    return store


def _files(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.posix
def test_a_store_in_use_is_read_and_left_alone(tmp_path):
    with closing(_stored_game(tmp_path)), closing(sqlite3.connect(tmp_path / FILE_NAME)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM events")
        before = _files(tmp_path)
        assert "1 game in" in trouble("doctor", "--sim", "--state-dir", tmp_path).output
        assert _files(tmp_path) == before


@pytest.mark.parametrize(
    ("statement", "words"),
    [("PRAGMA user_version = 99", "newer"), ("UPDATE events SET event = '{'", "damaged")],
)
def test_a_bad_store_is_named_and_left_alone(tmp_path, statement, words):
    _stored_game(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute(statement)
    before = _files(tmp_path)
    only(troubles("--sim", "--state-dir", tmp_path), "store", words)
    assert _files(tmp_path) == before


def test_a_game_that_was_cut_back_is_named_before_and_after_the_repair(tmp_path):
    options = ("--sim", "--state-dir", tmp_path)
    save(tmp_path, random_game(0)[:20] * 2)
    for game, status in ((1, "warn"), (2, "fail")):
        sql(tmp_path, f"DELETE FROM events WHERE game = {game} AND number = 20")
        found = troubles(*options)
        only(found, "store", f"game {game} was cut back to before event 20")
        assert found["store"].startswith(status)
        assert found["store"].count(f"game {game}") == 1
    resumed(tmp_path)
    only(troubles(*options), "store", "set aside as damaged; game 1 was cut back")
    (tmp_path / f"{FILE_NAME}.damaged-1").unlink()
    assert troubles(*options) == {}
    assert "game 2 was cut back" in trouble("doctor", "--json", *options).stdout


def test_it_runs_on_the_simulator():
    assert troubles("--sim") == {}
    only(troubles("--sim", "--plant", "unplugged"), "wiring", "cable")
    for options in (["--plant=dead=T5"], ["--sim", "--plant=dead"], ["--sim", "--plant=x=T1"]):
        assert trouble("doctor", *options).exit_code == 2


@pytest.mark.posix
def test_it_works_through_a_pico(tmp_path):
    with FakePico(tmp_path) as pico:
        options = ("--board=pico", "--device", pico.device, "--state-dir", tmp_path / "state")
        pico.chips.stand(["T5"])
        result = trouble("doctor", *options)
        assert (result.exit_code, "pegs seen: T5" in result.output) == (0, True), result.output
        assert "gpiochip" not in result.output
        pico.pull_out()
        only(troubles(*options), "pico", "fail")


@needs_pi_drivers
@pytest.mark.parametrize(("order", "most"), [("GRB", 150), ("GRBW", 113)])
def test_a_strip_too_long_for_one_spi_transfer_is_refused(tmp_path, order, most):
    with pi_system(tmp_path) as system:
        for count in (most, most + 1):
            system.write(CONFIG, f"board.pixel_order = '{order}'\nwiring.lights = '{'- ' * count}'")
            assert ("wiring" in troubles()) == (count > most)
        only(troubles(), "wiring", f"at most {most} pixels")


def test_the_emulator_takes_any_strip_that_some_pi_would(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text(f"wiring.lights = '{' '.join(HOLES * 3)}'")
    assert troubles("--sim", "--config", config) == {}


@pytest.mark.parametrize("name", ["Dr. Who", "one; two"])
def test_a_path_stays_whole_in_the_cause_whatever_it_holds(tmp_path, name):
    folder = tmp_path / name
    _stored_game(folder).close()
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    (folder / "config.toml").write_text("[web]\nport = 2026-01-01")
    found = troubles("--sim", "--state-dir", folder, "--config", folder / "config.toml")
    assert found["store"].startswith(f"fail: {folder / FILE_NAME} was written by a newer")
    assert found["store"].endswith("untouched -> Upgrade, or use another --state-dir.")
    assert found["configuration"].startswith(f"fail: {folder / 'config.toml'}: web.port must be")

"""`trouble sd-card`, and the first boot of what it has prepared. cloud-init is tried in CI."""

import io
import os
import re
import sys
from contextlib import suppress
from zipfile import ZipFile

import pytest
import segno

from support import imager
from support.fake_card import BOOT, CONFIG, STORE, Card
from support.fake_pi_system import pi_system, trouble
from troubleboard.card import progress, wheels
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import CARDBOARD
from troubleboard.rules.holes import TRACK
from troubleboard.web.pairing import is_key

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the installer needs Linux")

OURS = "boot/firmware/troubleboard"
CARD_UNIT = "etc/systemd/system/multi-user.target.wants/trouble-card.service"


@pytest.fixture(autouse=True)
def _no_real_wheels(monkeypatch):
    fake = {"wheels/troubleboard-9.9-py3-none-any.whl": b"ours", "wheels/3.11/a.whl": b"theirs"}
    monkeypatch.setattr("troubleboard.cli.sd_card.wheels", lambda: fake)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def prepare(folder, *options):
    result = trouble("sd-card", folder, *options)
    assert result.exit_code == 0, result.output
    return result


def new_card(folder, system, *options):
    card = Card(folder)
    card.prepared = prepare(imager.write(card.root / "boot/firmware", system), *options)
    card.write("dev/spidev0.1", "")
    return card


@pytest.mark.parametrize("system", [imager.TRIXIE, imager.BOOKWORM], ids=["trixie", "bookworm"])
def test_imagers_settings_stay_whole_and_a_second_run_adds_nothing(tmp_path, system):
    result = prepare(imager.write(tmp_path, system), "--board", "Cardboard")
    assert result.stderr == ""
    for name, text in system.items():
        now = iter((tmp_path / name).read_text().splitlines())
        assert all(line in now for line in text.splitlines()), name
    assert (tmp_path / "cmdline.txt").read_text() == system["cmdline.txt"]

    first = files(tmp_path)
    assert "for the board cardboard" in prepare(tmp_path).output
    changed = {path.name for path, data in files(tmp_path).items() if first.get(path) != data}
    assert changed == {"preparation", "checksums"}

    assert "at http://kitchen.local:8765/\n" in result.stdout
    segno.make_qr("http://kitchen.local:8765/").save(code := io.BytesIO(), kind="png", scale=12)
    assert (tmp_path / "troubleboard/address.png").read_bytes() == code.getvalue()


@pytest.mark.parametrize(
    ("system", "words"),
    [
        ({"holiday.jpg": ""}, "not a Raspberry Pi's boot partition"),
        (imager.STOCK, "no first boot"),
        (imager.TRIXIE | {"rpi-preseed.toml": ""}, "no first boot"),
        (imager.TRIXIE | {"vmlinuz": ""}, "no first boot"),
        (imager.TRIXIE | {"kernel7.img": ""}, "32-bit"),
        (imager.TRIXIE | {"vendor-data": "#cloud-config"}, "vendor-data of its own"),
        (imager.BOOKWORM | {"firstrun.sh": "#!/bin/sh\nexit 0\n"}, "no first boot"),
    ],
)
def test_a_folder_that_is_not_recognised_is_left_alone(tmp_path, system, words):
    before = files(imager.write(tmp_path, system))
    result = trouble("sd-card", tmp_path)
    assert result.exit_code == 2
    assert words in result.output
    assert files(tmp_path) == before


def test_a_bad_configuration_or_no_network_changes_nothing(tmp_path, monkeypatch):
    before = files(card := imager.write(tmp_path / "card", imager.TRIXIE))
    (tmp_path / "my.toml").write_text("[lights]\nbrightnes = 1")
    assert "did you mean" in trouble("sd-card", card, "--config", tmp_path / "my.toml").output
    monkeypatch.setattr("troubleboard.cli.sd_card.wheels", wheels.wheels)
    monkeypatch.setattr(wheels, "own_wheel", lambda: ("", b""))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert "check this computer's network" in trouble("sd-card", card).output
    assert files(card) == before


def test_what_is_doubtful_is_pointed_out(tmp_path):
    bare = imager.TRIXIE | {
        "user-data": "#cloud-config\n#hostname: x\n",
        "network-config": "# wifis:",
    }
    result = prepare(imager.write(tmp_path, bare))
    assert re.search("--board.*does not name the Pi.*no Wi-Fi", result.stderr, re.S)
    assert "http://raspberrypi.local:8765/" in result.stdout


def test_our_wheel_has_all_that_a_pi_needs():
    names = set(ZipFile(io.BytesIO(wheels.own_wheel()[1])).namelist())
    wanted = [
        "web/page/index.html",
        "firmware/main.py",
        "systemd/install.sh",
        "players/duel.weights",
    ]
    assert {f"troubleboard/{name}" for name in wanted} <= names
    assert [name for name in names if "__pycache__" in name] == []


@needs_linux
def test_bookworms_firstrun_does_its_own_work_and_then_ours(tmp_path):
    card = new_card(tmp_path, imager.BOOKWORM)
    card.commands.add("imager_custom")
    # Bookworm's initramfs drops all from the line in which the script removes itself.
    script = (card.root / "boot/firmware/firstrun.sh").read_text()
    card.run("-c", re.split(r"(?m)^.*rm.*firstrun\.sh$", script)[0])
    assert len(card.commands.calls("imager_custom")) == 2
    assert CARD_UNIT in card.files()
    assert not card.commands.calls("systemctl"), "the Pi is about to reboot"
    assert "Done." in card.reboot()


@needs_linux
def test_the_first_boot_installs_a_private_board_with_no_network_and_no_reboot(tmp_path):
    (given := tmp_path / "my.toml").write_text('[board]\npixel_order = "RGB"\n[web]\nport = 8080')
    card = new_card(tmp_path, imager.TRIXIE, "--board=cardboard", "--config", given, "--pair")
    boot_settings = card.files()[BOOT]
    card.run(card.root / "boot/firmware/vendor-data")
    assert card.commands.calls()[-1] == "systemctl start --no-block trouble-card.service"
    card.reboot()

    config, files = card.config(), card.files()
    assert (config.wiring.lights, config.board.pixel_order) == (CARDBOARD.lights, "RGB")
    assert (config.web.host, config.web.private) == ("0.0.0.0", True)
    assert "--no-index" in card.commands.calls("python -m pip")[0]
    assert card.commands.calls("systemd-run")
    assert not card.commands.calls(("apt", "systemctl reboot"))
    assert (files[BOOT], card.commands.state) == (boot_settings, "active")
    key = re.search(r":8080/#pair=(\w+)", card.prepared.stdout)[1]
    assert is_key(card.root / "var/lib/troubleboard", key)
    assert "Open http://pi.local:8080/" in files[f"{OURS}/log.txt"]
    assert [path for path, text in files.items() if path.startswith("boot") and key in text] == []
    assert f"{OURS}/config.toml" not in files

    card.reboot()
    assert len(card.commands.calls("python -m pip")) == 1, "later boots do nothing"
    assert "http://pi.local:8765/" in prepare(card.root / "boot/firmware").stdout


@needs_linux
def test_a_power_cut_after_any_step_of_the_first_boot(tmp_path, thorough):
    card = new_card(tmp_path, imager.TRIXIE, "--board=printed")
    with card.cuts() as cuts:
        card.run(card.root / "boot/firmware/vendor-data")
        card.reboot()
    whole = card.config(), card.files()[CONFIG]
    assert len(cuts) >= 15
    for cut in cuts if thorough else cuts[::4]:
        card.go_back_to(cut)
        card.run(card.root / "boot/firmware/vendor-data")
        card.reboot()
        assert (card.config(), card.files()[CONFIG]) == whole, cut.name
        assert (card.root / "opt/troubleboard/current/bin/trouble").exists(), cut.name
        assert "Done." in card.files()[f"{OURS}/log.txt"] or cut in cuts[-3:], cut.name


@needs_linux
def test_a_card_that_was_pulled_out_too_soon_says_so_until_it_is_prepared_again(tmp_path):
    card = new_card(tmp_path, imager.TRIXIE)
    card.write(f"{OURS}/wheels/3.11/a.whl", "half")
    card.run(card.root / "boot/firmware/vendor-data")
    card.reboot()
    assert "Run trouble sd-card again" in card.files()[f"{OURS}/log.txt"]
    assert not card.commands.calls("python3")
    prepare(card.root / "boot/firmware")
    assert "Done." in card.reboot()


@needs_linux
@pytest.mark.parametrize("version", ["sound", "does not start"])
def test_a_card_that_was_installed_by_hand_is_upgraded_once(tmp_path, version):
    card = Card(tmp_path)
    card.write("boot/firmware/cmdline.txt", f"{imager.CMDLINE}\n")
    card.install("--board", "printed")
    card.write(STORE, "games")
    assert "keep its games" in prepare(card.root / "boot/firmware").stdout
    hook = re.search(r"systemd.run=(\S+)", card.files()["boot/firmware/cmdline.txt"])[1]
    card.run(f"{card.root}{hook}")
    assert card.files()["boot/firmware/cmdline.txt"] == f"{imager.CMDLINE}\n"
    card.next_version(version)
    for _ in range(2):
        card.reboot()
    files, is_kept = card.files(), version == "sound"
    assert len(card.commands.calls("python -m pip")) == 2
    assert (files[STORE], card.config().board.sensor_kind) == ("games", "matrix")
    assert files["opt/troubleboard/current"] == ("b" if is_kept else "a")
    assert ("the old version is back" in files[f"{OURS}/log.txt"]) != is_kept
    assert not card.commands.calls("systemd-run"), "the game has the lights"

    card.install("--uninstall")
    assert [path for path in card.files() if "card" in path or OURS in path] == []


def test_a_trixie_card_that_has_booted_needs_the_command_line(tmp_path):
    booted = imager.TRIXIE | {"cmdline.txt": imager.TRIXIE["cmdline.txt"].replace(" resize", "")}
    prepare(imager.write(tmp_path, booted))
    prepare(tmp_path)
    assert (tmp_path / "cmdline.txt").read_text().count("systemd.run=") == 1


@pytest.mark.posix
def test_the_track_fills_as_packages_arrive_and_blinks_red_at_a_failure(tmp_path, monkeypatch):
    (tmp_path / "board").write_text("cardboard")
    wired_as, seen = BoardSettings(sensor_kind="none", pixel_order="BGR"), []
    with pi_system(tmp_path, wired_as=wired_as, wiring=CARDBOARD) as system:

        def meanwhile(_):
            seen.append(system.pi.emulated.lights())
            system.write(f"opt/troubleboard/a/lib/python3/site-packages/{len(seen)}.dist-info", "")
            if len(seen) == 3:
                (tmp_path / "failure").touch()
            if len(seen) == 4:
                raise SystemExit

        monkeypatch.setattr(progress, "time", type("Time", (), {"sleep": meanwhile}))
        monkeypatch.setattr(progress, "monotonic_ms", lambda: 500)
        monkeypatch.setattr(progress.signal, "signal", lambda *_: None)
        with suppress(SystemExit):
            progress.show_progress(tmp_path, tmp_path / "failure", 4)
        assert system.pi.emulated.lights() == {}
    assert [set(lights) for lights in seen] == [set(TRACK[:n]) for n in (1, 8, 15, 28)]
    assert {pixel[1:] for pixel in seen[-1].values()} == {(0, 0)}

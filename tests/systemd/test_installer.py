"""The installer on a scratch root."""

import shutil
import sys

import pytest

from support.fake_card import BOOT, CONFIG, DROP_IN, MODELS, STOCK_BOOT, SYSTEMD, UNIT, Card
from troubleboard.layout.wiring import NAMED_BOARDS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer needs Linux")

NO_AUDIO = "etc/modprobe.d/troubleboard.conf"
INSTALLED = {
    f"{BOOT}.before-troubleboard",
    CONFIG,
    "etc/troubleboard/installer.toml",
    "etc/polkit-1/rules.d/50-troubleboard.rules",
    UNIT,
    "etc/systemd/system/trouble-clock.service",
    "etc/systemd/system/trouble-upgrade.service",
    "etc/systemd/system/multi-user.target.wants/trouble-upgrade.service",
    "etc/udev/rules.d/70-troubleboard.rules",
    "opt/troubleboard/config.example.toml",
    "opt/troubleboard/current",
    "opt/troubleboard/venv",
    *(f"opt/troubleboard/a/bin/{name}" for name in ("python", "trouble", "extras")),
    "usr/local/bin/trouble",
}


@pytest.fixture
def card(tmp_path):
    return Card(tmp_path)


@pytest.mark.parametrize("lights", ["spi", "pwm"])
@pytest.mark.parametrize(
    ("model", "filters", "mhz"),
    [("zero-2-w", "[pi02]", 250), ("3", "[pi3]", 250), ("4", "[pi4]", 500), ("5", "[pi5]", None)],
)
def test_twice_leaves_the_same_right_files(tmp_path, model, filters, mhz, lights):
    card = Card(tmp_path, model)
    assert "sudo reboot" in card.install("--lights", lights)
    card.reboot()
    first = card.files()
    assert "the board has started" in card.install(shell="bash")
    in_the_other_place = {path.replace("/a/", "/b/"): text for path, text in first.items()}
    assert card.files() == in_the_other_place | {"opt/troubleboard/current": "b"}
    del first["dev/spidev0.1"]

    for_pwm = {DROP_IN} if model == "5" else {DROP_IN, NO_AUDIO}
    assert set(first) - set(card.fresh) == INSTALLED | (for_pwm if lights == "pwm" else set())
    assert ("CAP_SYS_RAWIO" in first.get(DROP_IN, "")) == (lights == "pwm" and model != "5")
    assert first[f"{BOOT}.before-troubleboard"] == STOCK_BOOT
    clock = [f"core_freq={mhz}", f"core_freq_min={mhz}"] if mhz else []
    assert card.boot_settings(filters) == ["dtparam=audio=on", "dtparam=spi=on", *clock]
    assert card.config().board.light_driver == lights
    assert first["usr/local/bin/trouble"] == "/opt/troubleboard/current/bin/trouble"

    extras = "[pi,pwm]" if lights == "pwm" else "[pi]"
    assert [call.endswith(extras) for call in card.commands.calls("python -m pip")] == [True] * 2
    (packages,) = card.commands.calls("apt-get install")
    assert ("gcc" in packages) == (lights == "pwm")
    assert len(card.commands.calls("useradd")) == 1
    assert "usermod -aG troubleboard maker" in card.commands.calls()
    assert "systemctl --quiet enable trouble.service" in card.commands.calls()
    assert card.commands.state == "active"


def test_games_and_an_edited_configuration_outlive_everything(card):
    card.install()
    kept = {CONFIG: "[web]\r\nport = 8080\r\n", "var/lib/troubleboard/games.sqlite3": "games"}
    for path, text in kept.items():
        card.write(path, text)
    assert "ssh -L 8080:127.0.0.1:8080 maker@pi.local" in card.install("--lights=pwm")
    assert "http://pi.local:8080/" in card.install("--lan")
    assert (card.config().web.host, card.config().web.port) == ("0.0.0.0", 8080)
    assert card.commands.calls("runuser")[0].endswith("/current/bin/trouble pair")
    card.install("--uninstall")
    assert card.files() == card.fresh | kept


def test_what_a_maker_has_configured_is_installed_and_can_be_taken_back(card):
    card.install()
    plain = card.files()
    card.write(CONFIG, '[board]\nsensor_kind = "MCP23017"\n[mqtt]\nbroker = "home"\n')
    card.write(mine := "etc/troubleboard/requirements.txt", "/home/maker/my-kind\n")
    card.reboot()
    assert "sudo reboot" in card.install()
    pip = card.commands.calls("python -m pip")[-1]
    assert ("[pi,mcp23017,mqtt] --requirement" in pip, pip.endswith(mine)) == (True, True)
    assert "dtparam=i2c_arm_baudrate=400000" in card.boot_settings("[pi4]")
    assert card.files()["etc/modules-load.d/troubleboard.conf"] == "i2c-dev\n"

    card.write(CONFIG, '[mqtt]\nbroker = ""\n')
    card.install()
    assert "[pi] --requirement" in card.commands.calls("python -m pip")[-1]
    assert card.files()[BOOT] == plain[BOOT]
    assert set(card.files()) - set(plain) == {mine, "dev/spidev0.1"}


def test_uninstalling_gives_back_the_fresh_card(card):
    card.install("--lights", "pwm")
    card.commands.state = "active"
    card.install("--uninstall")
    card.install("--uninstall")
    assert (card.files(), card.commands.state) == (card.fresh, "inactive")


def test_choices_can_be_taken_back(card):
    card.install()
    plain = card.files()
    card.install("--lan", "--private", "--lights", "pwm", "--board", "rev1")
    card.install()
    assert card.config().web.private
    card.install("--no-lan", "--no-private", "--lights", "spi", "--board", "own")
    card.install()
    assert card.files() == plain


@pytest.mark.parametrize("name", NAMED_BOARDS)
def test_the_boards_name_is_the_one_choice_and_it_stays(card, name):
    card.install("--board", name)
    card.install("--lan")
    assert card.config().wiring == NAMED_BOARDS[name].wiring
    assert card.config().board.sensor_kind == NAMED_BOARDS[name].sensor_kind


def test_a_name_that_the_configuration_would_override_is_refused(card):
    card.install()
    card.write(CONFIG, "[wiring]\nname = 'Cardboard'\n")
    card.install("--board=cardboard")
    before = card.files()
    assert "names the board cardboard" in card.install("--board=printed", status=2)
    assert card.files() == before


def test_an_unedited_configuration_follows_the_example(card):
    card.install()
    for path in (CONFIG, "opt/troubleboard/config.example.toml"):
        card.write(path, "# An older release's.\n")
    card.install()
    assert card.files()[CONFIG] == (SYSTEMD / "config.example.toml").read_text()


@pytest.mark.parametrize("options", [(), ("--lights", "pwm", "--lan"), ("--uninstall",)])
def test_a_dry_run_changes_nothing(card, options):
    card.install()
    card.write("etc/systemd/system/trouble.service", "older")
    card.commands.state = "active"
    before, calls = card.files(), len(card.commands.calls())
    assert "would run: systemctl daemon-reload" in card.install("--dry-run", *options)
    assert card.files() == before
    readers = ("python3 -c", "python3 -I", "dpkg", "getent", "systemctl --quiet is-active")
    assert [c for c in card.commands.calls()[calls:] if not c.startswith(readers)] == []


def test_a_failed_upgrade_leaves_the_old_version_running(card):
    card.install()
    card.commands.state = "active"
    before = card.files()
    card.commands.add("python", "exit 1", card.commands.folder / "venv")
    assert "check the network" in card.install(status=1)
    assert (card.files(), card.commands.state) == (before, "active")
    assert not card.commands.calls("systemctl stop")


def test_lines_added_to_config_txt_keep_their_meaning(card):
    card.write(BOOT, STOCK_BOOT.rstrip("\n"))
    card.install()
    edited = (card.files()[BOOT] + "core_freq=550\n").replace("\n", "\r\n")
    card.write(BOOT, edited)
    card.install()
    assert card.boot_settings("[pi4]")[-2:] == ["core_freq_min=500", "core_freq=550"]
    card.install("--uninstall")
    assert card.boot_settings("[pi4]") == ["dtparam=audio=on", "core_freq=550"]


def test_a_block_that_lost_its_end_costs_no_lines(card):
    card.install()
    card.write(BOOT, card.files()[BOOT].replace("# troubleboard: to here", "mine=1"))
    for options in ((), (), ("--uninstall",)):
        card.install(*options)
        assert "mine=1" in card.boot_settings()


@pytest.mark.parametrize(
    ("options", "compatible", "status", "words"),
    [
        (["--lights"], MODELS["4"], 2, "spi or pwm"),
        (["--lights", "dma"], MODELS["4"], 2, "spi or pwm"),
        (["--board"], MODELS["4"], 2, "cardboard, printed"),
        (["--board=plywood"], MODELS["4"], 2, "cardboard, printed"),
        (["--board=printed", "--lights=pwm"], MODELS["4"], 2, "use --lights spi"),
        (["--config", "/no/such.toml"], MODELS["4"], 2, "a path that exists"),
        (["--force"], MODELS["4"], 2, "--help"),
        ([], "pine64,rockpro64\0", 1, "not a Raspberry Pi"),
        ([], "raspberrypi,model-zero-w\0brcm,bcm2835\0", 1, "not supported"),
    ],
)
def test_refusals_change_nothing(card, options, compatible, status, words):
    card.write("proc/device-tree/compatible", compatible)
    before = card.files()
    assert words in card.install(*options, status=status)
    assert card.files() == before


def test_it_asks_for_sudo(card):
    card.commands.add("id", "echo 1000")
    assert "sudo" in card.install(status=1)
    assert card.files() == card.fresh


def test_a_second_run_before_the_reboot_still_asks_for_it(card):
    card.reboot()
    assert "sudo reboot" in card.install()
    assert card.commands.state == "inactive"
    assert "sudo reboot" in card.install()


@pytest.mark.parametrize(("architecture", "has_swig"), [("arm64", False), ("armhf", True)])
def test_a_32_bit_system_gets_what_lgpio_is_built_with(card, architecture, has_swig):
    card.commands.add("dpkg", f"echo {architecture}")
    card.install()
    (packages,) = card.commands.calls("apt-get install")
    assert ({"swig", "gcc", "python3-dev"} <= set(packages.split())) == has_swig


@pytest.mark.parametrize(
    ("line", "extras"), [('light_driver = "pwm"', "[pi,pwm]"), ("pwm_pin = 12", "[pi]")]
)
def test_a_driver_that_the_configuration_chooses_is_installed(card, line, extras):
    card.write(CONFIG, f"[board]\n{line}\n")
    card.install()
    assert card.commands.calls("python -m pip")[0].endswith(extras)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('[board]\r\nsensor_kind = "mcp23017"\r\n[web]\r\nport = 8080\r\n', "utf-16"),
        ("board.sensor_kind = 'mcp23017'\nweb = {port = 8_080}", "utf-8-sig"),
        ("[Board]\nSensor-Kind = \u201cMCP23017\u201d\n[WEB]\nPort = 8080 # Jo\xe3o", "cp1252"),
        ("names.red = 'rpigpio'\nboard.sensor_kind = 'mcp23017'\nweb.port = 8080", "utf-8"),
    ],
    ids=["utf-16", "dotted keys", "a word processor's", "a name like a driver's"],
)
def test_it_reads_the_configuration_as_the_service_does(card, text, encoding):
    card.write(CONFIG, "")
    (card.root / CONFIG).write_bytes(text.encode(encoding))
    assert card.config().board.sensor_kind == "mcp23017"
    assert "ssh -L 8080:" in card.install()
    assert card.commands.calls("python -m pip")[0].endswith("[pi,mcp23017]")


def test_a_configuration_that_cannot_be_read_changes_nothing(card):
    card.write(CONFIG, "[mqtt]\npassword = hunter2\n")
    before = card.files()
    said = card.install(status=1)
    assert "line 2" in said
    assert "hunter2" not in said
    assert card.files() == before


def test_a_dry_run_on_a_laptop_shows_what_a_new_pi_would_get(card):
    on_a_pi = card.install("--dry-run", "--lights", "pwm").replace(str(card.root), "")
    shutil.rmtree(card.root)
    for name in ("dpkg", "dpkg-query", "getent", "systemctl"):
        (card.commands.folder / name).unlink()
    heading, *steps = card.install("--dry-run", "--lights", "pwm").splitlines()
    assert ("not a Raspberry Pi" in heading, steps) == (True, on_a_pi.splitlines())
    assert {"    dtparam=spi=on", "    [pi4]", "    core_freq_min=500"} <= set(steps)
    assert not card.root.exists()


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_only_root_and_the_service_may_read_the_configuration(card, is_upgrade):
    config = card.root / CONFIG
    if is_upgrade:
        card.write(CONFIG, '[mqtt]\npassword = "hunter2"\n')
        config.chmod(0o644)
    card.install()
    assert config.stat().st_mode & 0o777 == 0o640
    assert config.parent.stat().st_mode & 0o777 == 0o750
    assert f"chown :troubleboard {config.parent} {config}" in card.commands.calls()


@pytest.mark.parametrize(("architecture", "extras"), [("arm64", "[pi,piper]"), ("armhf", "[pi]")])
def test_piper_is_left_out_where_it_cannot_be_installed(card, architecture, extras):
    card.commands.add("dpkg", f"echo {architecture}")
    card.write(CONFIG, '[speaker]\npiper_en = "/etc/troubleboard/voice.onnx"\n')
    said = card.install()
    assert card.commands.calls("python -m pip")[0].endswith(extras)
    assert ("Piper needs a 64-bit system" in said) == (architecture == "armhf")

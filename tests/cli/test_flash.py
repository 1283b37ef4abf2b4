"""`trouble flash`, with the real mpremote talking to MicroPython's real raw prompt."""

import pytest
import serial
from click.testing import CliRunner
from mpremote.transport_serial import SerialTransport

from support.fake_pi import needs_pi_drivers
from support.fake_pi_system import pi_system
from support.fake_pico import FIRMWARE, MICROPYTHON, FakePico
from troubleboard.boards.board import BoardError
from troubleboard.boards.pico import flash as pico_flash
from troubleboard.cli import main

pytestmark = pytest.mark.posix
needs_micropython = pytest.mark.skipif(
    not MICROPYTHON, reason="needs micropython on PATH: see .ci/micropython.sh"
)


@pytest.fixture
def pico(tmp_path, monkeypatch):
    with FakePico(tmp_path, flashed=False, plugged=False) as pico:
        monkeypatch.setattr("serial.tools.list_ports.comports", pico.comports)
        yield pico


def flash(*arguments):
    return CliRunner().invoke(main, ["flash", *arguments], catch_exceptions=False)


def sources(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.py")}


def refusal(result):
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    return line


@needs_micropython
def test_a_pico_is_flashed_and_flashed_again_under_its_watchdog(pico):
    own = {"main.py": b"print('mine')\n", "main_old1.py": b"print('older')\n"}
    for name, content in own.items():
        (pico.files / name).write_bytes(content)
    pico.plug_in()
    result = flash()
    assert result.output.splitlines() == [
        f"Flashing the Pico at {pico.device}",
        "The Pico's own main.py is kept on it as main_old2.py",
        f"The firmware is running at {pico.device}",
    ]
    expected = own | {"main_old2.py": own["main.py"]} | sources(FIRMWARE)
    assert sources(pico.files) == expected
    assert pico.boots == 2

    with (pico.files / "troublepico/link.py").open("a") as older:
        older.write("# an older release")
    plug_in = pico.plug_in
    pico.plug_in = lambda: plug_in(f"ttyNew{pico.boots}")
    result = flash("--device", pico.device)
    assert result.output.splitlines()[1:] == [f"The firmware is running at {pico.device}"]
    assert sources(pico.files) == expected
    assert pico.boots == 4, "once to be rid of the watchdog, and once to start the firmware"


@needs_micropython
def test_a_cable_pulled_halfway_leaves_no_half_firmware_running(pico, monkeypatch):
    def write_then_pull(transport, name, content, write=SerialTransport.fs_writefile):
        write(transport, name, content)
        pico.pull_out()

    (pico.files / "main.py").write_bytes((FIRMWARE / "main.py").read_bytes())
    (pico.files / "troublepico").mkdir()
    (pico.files / "troublepico/loop.py").write_text("def run(): pass")
    pico.plug_in()
    monkeypatch.setattr(SerialTransport, "fs_writefile", write_then_pull)
    assert "run `trouble flash` again" in refusal(flash())
    assert [path.name for path in pico.files.iterdir()] == ["troublepico"]


@needs_micropython
@pytest.mark.parametrize(
    ("pretence", "words"),
    [
        ("sys.modules['binascii'] = sys", "lacks neopixel or crc32"),
        (
            "class old:\n  class implementation:\n    version = (1, 19, 1)\n"
            "builtins.__import__ = lambda *_: old",
            "has MicroPython 1.19, and the firmware needs 1.20 or newer",
        ),
    ],
)
def test_a_micropython_that_is_too_old_is_left_alone(pico, pretence, words):
    (pico.files / "main.py").write_text(f"import builtins, sys\n{pretence}")
    pico.plug_in()
    assert f"{words}: install the latest MicroPython" in refusal(flash())
    assert list(sources(pico.files)) == ["main.py"]


@needs_pi_drivers
@pytest.mark.parametrize(("root", "actions"), [(True, ["stop", "start"]), (False, [])])
def test_under_sudo_the_service_is_stopped_meanwhile(tmp_path, monkeypatch, root, actions):
    def fail_while_stopped(device, say):
        raise BoardError(f"the service is {system.commands.state}")

    monkeypatch.setattr(pico_flash, "flash_pico", fail_while_stopped)
    with pi_system(tmp_path, root=root) as system:
        system.install_service()
        assert refusal(flash()).endswith("is inactive" if root else "is active")
        assert (system.service_actions(), system.commands.state) == (actions, "active")


def test_an_absent_busy_or_mute_pico_is_explained(pico, monkeypatch):
    assert "no Pico is connected" in refusal(flash())
    pico.plug_in()
    with serial.Serial(pico.device, exclusive=True):
        assert "is in use: stop the program" in refusal(flash())
    pico.is_hung = True
    monkeypatch.setattr(pico_flash, "_RESTART_SECONDS", 0.1)
    monkeypatch.setattr(pico_flash, "_PROMPT_SECONDS", 0.05)
    assert "gives no MicroPython prompt" in refusal(flash())

import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from troubleboard.boards import machine
from troubleboard.boards.board import BoardError, Scan
from troubleboard.boards.gpio.pi import open_pi_board
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE

FRAME = [(index, 255 - index, 7) for index in range(len(REFERENCE.lights))]
DARK = [(0, 0, 0)] * len(FRAME)
PWM = {"light_driver": "pwm"}
RPIGPIO = {"gpio": "rpigpio"}


def refusal(**settings):
    with pytest.raises(BoardError) as raised:
        open_pi_board(BoardSettings(**settings), REFERENCE)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@needs_pi_drivers
@pytest.mark.parametrize(
    ("pi", "settings"),
    [
        ({}, {}),
        ({}, RPIGPIO | {"pixel_order": "BGR"}),
        ({"root": True}, PWM),
        ({"root": True}, PWM | {"pixel_order": "GBR"}),
        ({"root": True}, RPIGPIO | PWM | {"pixel_order": "GRBW", "pwm_pin": 21}),
        ({}, {"spi_bit0": 0xE0, "spi_bit1": 0xF8}),
        (
            {"model": 5, "spi_buffer": 32768},
            {"button_pin": 2, "load_pin": 27, "pixel_order": "RGBW", "spi_bit0": 0x80},
        ),
        ({"model": 5, "forbidden": ["gpiochip0"]}, PWM | {"pwm_pin": 26}),
    ],
    ids=str,
)
def test_the_board_reads_and_lights_then_lets_go(tmp_path, pi, settings):
    now = 0
    settings = BoardSettings(**settings)
    with FakePi(**pi, wired_as=settings, clock=lambda: now).installed(tmp_path) as pi:
        board = open_pi_board(settings, REFERENCE)
        pi.emulated.stand(["T24", "T9", "YF4"])
        board.resize_strip(3)
        board.show(FRAME[:3])
        assert pi.emulated.strip() == [*FRAME[:3], *DARK[3:]]
        board.resize_strip(len(FRAME))
        board.show(FRAME)
        presses = []
        for now in range(0, 200, 10):
            pi.emulated.press() if now < 80 else pi.emulated.release()
            scan = board.scan(now)
            presses += scan.presses
            assert REFERENCE.read(scan.chain) == {"T24", "T9", "YF4"}
        assert len(presses) == 1
        assert pi.emulated.strip() == FRAME
        board.close()
        assert pi.emulated.strip() == DARK
        assert pi.handles == []


@needs_pi_drivers
@pytest.mark.parametrize("gpio", ["lgpio", "rpigpio"])
def test_every_scan_sends_only_zeros_to_a_strip_that_may_be_listening(tmp_path, gpio):
    with FakePi().installed(tmp_path) as pi:
        board = open_pi_board(BoardSettings(gpio=gpio), REFERENCE)
        with patch.object(pi, "transfer", wraps=pi.transfer) as transfer:
            assert all(any(board.scan(now).chain) for now in (0, 10, 20))
        board.close()
    assert [call.args[0] for call in transfer.call_args_list] == [bytes(9)] * 3


@pytest.mark.parametrize("compatible", [None, b"pine64,rockpro64\0rockchip,rk3399\0"])
def test_another_computer_is_sent_to_the_simulator(tmp_path, monkeypatch, compatible):
    if compatible:
        (tmp_path / "proc/device-tree").mkdir(parents=True)
        (tmp_path / "proc/device-tree/compatible").write_bytes(compatible)
    monkeypatch.setattr(machine, "ROOT", tmp_path)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert refusal() == (
        "this computer is not a Raspberry Pi: to play without the board, use `trouble sim`"
    )


@needs_pi_drivers
@pytest.mark.parametrize(
    ("pi", "settings", "cause", "remedy"),
    [
        ({"absent": ["spidev0.0", "spidev0.1"]}, {}, "spidev0.1 is missing", "do_spi 0"),
        ({"absent": ["spidev0.0"]}, {}, "spidev0.0 is missing", "do_spi 0"),
        ({"forbidden": ["spidev0.1"]}, {}, "may not use /dev/spidev0.1", "-aG spi"),
        ({"forbidden": ["gpiochip0"]}, {}, "may not use /dev/gpiochip0", "-aG gpio"),
        ({"forbidden": ["gpiomem"]}, RPIGPIO, "may not use /dev/gpiomem", "-aG gpio"),
        ({"absent": ["gpiochip0"]}, {}, "no /dev/gpiochip belongs", "up-to-date"),
        ({"absent": ["lgpio"]}, {}, "lgpio cannot be imported", ".[pi]"),
        ({"absent": ["gpiod"]}, {}, "gpiod", ".[pi]"),
        ({"absent": ["RPi.GPIO"]}, RPIGPIO, "RPi.GPIO cannot be imported", ".[rpigpio]"),
        ({"absent": ["spidev"]}, RPIGPIO, "spidev cannot be imported", ".[rpigpio]"),
        ({"absent": ["neopixel_write"], "root": True}, PWM, "does not load", ".[pwm]"),
        ({"model": 5}, RPIGPIO, "Raspberry Pi 5", "board.gpio=lgpio"),
        ({}, PWM, "needs root", "board.light_driver=spi"),
        ({"model": 5, "absent": ["pio0"]}, PWM, "pio0 is missing", "rpi-eeprom-update"),
        ({"root": True}, PWM | {"pwm_pin": 26}, "GPIO26 cannot drive", "12, 13, 18"),
        ({"busy_pins": [17]}, {}, "GPIO17 cannot be claimed ('GPIO busy')", "board.button_pin"),
        ({"busy_pins": [25]}, {}, "GPIO25 cannot be claimed ('GPIO busy')", "board.load_pin"),
        ({"broken": ["spidev0.1"]}, {}, "('can not open SPI device')", "dtparam=spi=on"),
        ({"broken": ["spidev0.1"]}, RPIGPIO, "No such device", "dtparam=spi=on"),
        ({"broken": ["spidev0.0"]}, {}, "Input/output error", "dtparam=spi=on"),
        ({}, {"load_pin": 8}, "GPIO8 is taken by SPI", "board.load_pin"),
        ({}, PWM | {"button_pin": 18}, "taken by board.button_pin", "board.pwm_pin"),
    ],
    ids=str,
)
def test_what_stands_in_the_way_is_named_with_its_remedy(tmp_path, pi, settings, cause, remedy):
    with FakePi(**pi).installed(tmp_path) as pi:
        message = refusal(**settings)
        assert cause in message
        assert remedy in message
        assert pi.handles == []


@needs_pi_drivers
@pytest.mark.parametrize(
    ("model", "failure", "remedy"),
    [
        (4, "ws2811_init failed with code -8 (Unable to initialize PWM)", "audio"),
        (4, "ws2811_init failed with code -3 (Hardware revision is not supported)", "newer rpi-ws"),
        (4, "ws2811_init failed with code -9 (Failed to create mailbox device)", "--lights pwm"),
        (4, "NeoPixel support requires running with sudo, please try again!", "--lights pwm"),
        (5, "Failed to open PIO device (error -16)", "the PIO"),
    ],
)
def test_each_failure_of_the_pwm_driver_has_its_own_remedy(tmp_path, model, failure, remedy):
    with FakePi(model, root=True, pwm_failure=failure).installed(tmp_path):
        message = refusal(**PWM)
    assert (failure in message, remedy in message) == (True, True)
    assert ("audio" in message) == (remedy == "audio")


@needs_pi_drivers
def test_lgpio_is_imported_in_a_scratch_directory_and_its_stub_is_refused(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text(
        "import os\nos.chdir(os.environ.get('LG_WD', '.'))\nopen('.lgd-nfy0', 'w').close()\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LG_WD", str(tmp_path / "nowhere"))
    with FakePi().installed(tmp_path):
        del sys.modules["lgpio"]
        assert "empty stub" in refusal()
    assert Path.cwd() == tmp_path
    assert not (tmp_path / ".lgd-nfy0").exists()


@needs_pi_drivers
def test_blinka_is_told_never_to_offer_pip(tmp_path, monkeypatch):
    monkeypatch.delenv("BLINKA_SKIP_DEPENDENCY_CHECK", raising=False)
    with FakePi().installed(tmp_path):
        open_pi_board(BoardSettings(), REFERENCE).close()
        assert os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] == "1"


@needs_pi_drivers
@pytest.mark.parametrize("gpio", ["lgpio", "rpigpio"])
@pytest.mark.parametrize("device", ["spidev0.0", "spidev0.1"])
def test_a_failing_bus_is_a_lost_link_until_it_recovers(tmp_path, caplog, gpio, device):
    with FakePi().installed(tmp_path) as pi:
        board = open_pi_board(BoardSettings(gpio=gpio), REFERENCE)
        pi.broken = [device]
        board.show(FRAME)
        assert [board.scan(0), board.scan(10)] == [Scan(None)] * 2
        assert len(caplog.records) == 1
        pi.broken = []
        assert REFERENCE.read(board.scan(20).chain) == set()
        assert pi.emulated.strip() == FRAME
        pi.broken = [device]
        board.close()
        assert pi.handles == []

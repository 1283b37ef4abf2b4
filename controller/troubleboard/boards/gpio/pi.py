"""Opens the board on a Raspberry Pi's header, or says what stands in the way.

The hardware libraries are imported only once they are chosen: each fails in its own way on a
machine that it does not suit.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Final

from gpiozero import Factory

from troubleboard.boards import machine
from troubleboard.boards.board import Board, BoardError, failure_explained, install_remedy
from troubleboard.boards.gpio import core_clock
from troubleboard.boards.gpio.board import GpioBoard, NeoPixels, check_pins
from troubleboard.boards.gpio.header import CHAIN_DEVICE, CHECK_SPI, GpioHeader
from troubleboard.boards.gpio.spi_pixels import SpiPixels
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.boards.strip_length import check_strip, spi_transfer_bytes
from troubleboard.config.settings import BoardSettings
from troubleboard.errors import reason
from troubleboard.layout.wiring import Wiring

_HEADER_LABELS: Final = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_PWM_PINS_BEFORE_PI_5: Final = (12, 13, 18, 19, 21)
TURN_SPI_ON: Final = "turn SPI on with `sudo raspi-config nonint do_spi 0`, then reboot"
I2C_DEVICE: Final = "i2c-1"
TURN_I2C_ON: Final = "turn I2C on with `sudo raspi-config nonint do_i2c 0`, then reboot"
_UPDATE_THE_OS: Final = "use an up-to-date Raspberry Pi OS"
_OR_USE_SPI: Final = "or set board.light_driver=spi"
_GET_PIO: Final = "run `sudo apt full-upgrade` and `sudo rpi-eeprom-update -a`, then reboot"

_log = logging.getLogger(__name__)


def open_pi_board(settings: BoardSettings, wiring: Wiring) -> Board:
    """Raises BoardError, and leaves nothing open, unless the real hardware can be driven."""
    machine.require_pi()
    check_pins(settings)
    check_strip(settings, wiring)
    _keep_blinka_from_asking()
    if "spi" in sensor_kind(settings.sensor_kind).buses:
        machine.require_device(f"spidev0.{CHAIN_DEVICE}", "spi", TURN_SPI_ON)
    open_pins = _lgpio_pins if settings.gpio == "lgpio" else _rpigpio_pins
    open_pixels = _spi_pixels if settings.light_driver == "spi" else _pwm_pixels
    with ExitStack() as on_failure:
        with failure_explained(f"the GPIO back end {settings.gpio} does not start", _UPDATE_THE_OS):
            pins = open_pins()
        on_failure.callback(pins.close)
        pixels = open_pixels(settings, len(wiring.lights))
        on_failure.pop_all()
    header = GpioHeader(pins, _i2c_bus, settings, wiring.scan_bytes)
    return GpioBoard(header, pixels, wiring)


def import_drivers(settings: BoardSettings) -> list[str]:
    """Import what these settings need, open nothing, and return the names. Raises BoardError."""
    _keep_blinka_from_asking()
    if settings.gpio == "lgpio":
        _import_lgpio()
        extras = {"gpiod": "pi"}
    else:
        extras = dict.fromkeys(("RPi.GPIO", "spidev", "gpiod"), "rpigpio")
    if settings.light_driver == "pwm":
        extras["neopixel_write"] = "pwm"
    for module, extra in extras.items():
        _require(module, extra)
    return ["lgpio", *extras] if settings.gpio == "lgpio" else list(extras)


def header_chip() -> int:
    """Raises BoardError."""
    with failure_explained("the GPIO chips cannot be listed", _UPDATE_THE_OS):
        return _header_chip(_import_lgpio())


def _keep_blinka_from_asking() -> None:
    """Otherwise it stops to ask, on a terminal, whether it may run pip."""
    os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"


def _import_lgpio() -> ModuleType:
    with _scratch_directory_for_lgpio():
        lgpio = _require("lgpio", extra="pi")
    if not hasattr(lgpio, "gpiochip_open"):
        raise BoardError(
            "the installed lgpio is an empty stub",
            f"run `pip uninstall lgpio`, and {install_remedy('pi')}",
        )
    return lgpio


def _lgpio_pins() -> Factory:
    lgpio = _import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip(lgpio))


@contextmanager
def _scratch_directory_for_lgpio() -> Iterator[None]:
    """Importing lgpio moves the process to LG_WD and makes a FIFO there, or fails trying."""
    with ExitStack() as undo:
        scratch = undo.enter_context(TemporaryDirectory(prefix="troubleboard-"))
        undo.callback(_return_to, Path.cwd())
        os.environ["LG_WD"] = scratch
        undo.callback(os.environ.pop, "LG_WD")
        os.chdir(scratch)
        yield


def _return_to(directory: Path) -> None:
    """`sudo -u` can start a process in a directory that it may not enter again."""
    os.chdir("/")
    with suppress(PermissionError):
        os.chdir(directory)


def _header_chip(lgpio: ModuleType) -> int:
    """The header's chip is found by label, because its number changes with the kernel."""
    refusal = None
    for chip in machine.gpiochips():
        try:
            machine.require_device(f"gpiochip{chip}", "gpio", _UPDATE_THE_OS)
        except BoardError as error:
            refusal = refusal or error
            continue
        handle = lgpio.gpiochip_open(chip)
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in _HEADER_LABELS:
            return chip
    raise refusal or BoardError("no /dev/gpiochip belongs to the 40-pin header", _UPDATE_THE_OS)


def _rpigpio_pins() -> Factory:
    if machine.is_pi_5():
        raise BoardError("RPi.GPIO does not work on a Raspberry Pi 5", "set board.gpio=lgpio")
    if not machine.is_root():
        machine.require_device("gpiomem", "gpio", "set board.gpio=lgpio")
    _require("RPi.GPIO", extra="rpigpio")
    _require("spidev", extra="rpigpio")
    from gpiozero.pins.rpigpio import RPiGPIOFactory

    return RPiGPIOFactory()


def _i2c_bus() -> object:
    machine.require_device(I2C_DEVICE, "i2c", TURN_I2C_ON)
    with failure_explained("the I2C driver does not load", install_remedy("pi")):
        blinka_board = import_module("board")
    with failure_explained(f"/dev/{I2C_DEVICE} does not open", TURN_I2C_ON):
        return blinka_board.I2C()


def _spi_pixels(settings: BoardSettings, count: int) -> NeoPixels:
    machine.require_device("spidev0.0", "spi", TURN_SPI_ON)
    _require_a_safe_clock()
    # Otherwise Blinka cuts every write at 4,096 bytes, whatever the kernel could take.
    os.environ["SPI_BUFSIZE"] = str(spi_transfer_bytes())
    with failure_explained("the spi light driver does not load", install_remedy("pi")):
        blinka_board = import_module("board")
    with failure_explained("the spi light driver does not start", CHECK_SPI):
        pixels = SpiPixels(blinka_board.SPI(), count, settings)
        pixels.show()
    return pixels


def _require_a_safe_clock() -> None:
    try:
        if core_clock.times_spi():
            core_clock.fixed_mhz()
    except core_clock.UnknownClockError as error:
        _log.warning("The core clock, which times the lights, is not checked: %s", error)


def _pwm_pixels(settings: BoardSettings, count: int) -> NeoPixels:
    if machine.is_pi_5():
        machine.require_device("pio0", "gpio", f"{_GET_PIO}; {_OR_USE_SPI}")
    elif settings.pwm_pin not in _PWM_PINS_BEFORE_PI_5:
        raise BoardError(
            f"GPIO{settings.pwm_pin} cannot drive NeoPixels on this Pi",
            f"set board.pwm_pin to one of {', '.join(map(str, _PWM_PINS_BEFORE_PI_5))}",
        )
    elif not machine.may_map_memory():
        raise BoardError("the pwm light driver needs root on this Pi", f"use sudo, {_OR_USE_SPI}")
    with failure_explained("the pwm light driver does not load", install_remedy("pwm")):
        pin = getattr(import_module("board"), f"D{settings.pwm_pin}")
        from troubleboard.boards.gpio.pwm_pixels import PwmPixels
    try:
        pixels = PwmPixels(pin, count, auto_write=False, pixel_order=settings.pixel_order)
        # This driver touches the hardware, and so reports its errors, only at the first frame.
        pixels.show()
    except Exception as error:
        cause = f"the pwm light driver does not start on GPIO{settings.pwm_pin} ({reason(error)})"
        raise BoardError(cause, f"{_pwm_remedy(reason(error))}, {_OR_USE_SPI}") from error
    return pixels


def _pwm_remedy(failure: str) -> str:
    """The drivers raise RuntimeError for everything, so their words tell the causes apart."""
    if "revision is not supported" in failure:
        return "rpi_ws281x does not know this board's revision: install a newer rpi-ws281x"
    if "sudo" in failure or "mailbox" in failure:
        return "use sudo, or for the service run the installer with --lights pwm"
    if machine.is_pi_5():
        return "stop whatever else uses that pin or the PIO"
    return "stop whatever else uses that pin, on-board audio included"


def _require(module: str, extra: str) -> ModuleType:
    with failure_explained(f"{module} cannot be imported", install_remedy(extra)):
        return import_module(module)

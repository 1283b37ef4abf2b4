"""How long a strip each driver can light."""

from typing import Final

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError
from troubleboard.config.settings import BoardSettings
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.layout.wiring import REFERENCE, Wiring

MOST_PICO_PIXELS: Final = 256

_USUAL_TRANSFER_BYTES: Final = 4096
_RESET_BYTES: Final = 2 * 240


def spi_transfer_bytes() -> int:
    """The most that the kernel sends at once."""
    setting = machine.read_text("sys/module/spidev/parameters/bufsiz").strip()
    return int(setting or _USUAL_TRANSFER_BYTES)


def most_pixels(settings: BoardSettings) -> int:
    """The longest strip that the chosen driver can light."""
    if settings.kind == "pico":
        return MOST_PICO_PIXELS
    if settings.light_driver == "pwm":
        return MOST_PIXELS
    # A frame must fit in one SPI transfer: the strip would latch in the gap between two.
    fitting = (spi_transfer_bytes() - _RESET_BYTES) // (8 * len(settings.pixel_order))
    return min(MOST_PIXELS, fitting)


def check_strip(settings: BoardSettings, wiring: Wiring) -> None:
    """Raise BoardError if the strip is too long for a Pi's driver."""
    if len(wiring.lights) > most_pixels(settings):
        remedy = (
            "add spidev.bufsiz=32768 to /boot/firmware/cmdline.txt and reboot, "
            "or set board.light_driver=pwm"
        )
        if wiring.lights == REFERENCE.lights:
            remedy += '; if each hole has only one pixel, set wiring.name = "rev1"'
        cause = f"the spi light driver sends at most {most_pixels(settings)} pixels"
        raise BoardError(cause, remedy)

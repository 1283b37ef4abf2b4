"""Whether the `spi` lights are safe on this Pi.

Up to the Pi 4, SPI is timed by the core clock, which slows when the Pi is idle. The pulse for a 0
then lasts as long as a 1, so every pixel turns full white, whatever the frame and its limiter say.
"""

import re
from typing import Final, NamedTuple

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError


class _Speeds(NamedTuple):
    wanted: int
    idle: int
    turbo: int


MHZ: Final = {
    "bcm2837": _Speeds(wanted=250, idle=250, turbo=400),
    "bcm2711": _Speeds(wanted=500, idle=200, turbo=500),
}

# The service may not ask the firmware, so trouble-clock.service leaves the answer here.
_NOTED_AT_BOOT: Final = "run/troubleboard/firmware-config"
_CONFIG_TXT: Final = "boot/firmware/config.txt"
_MAY_FIX_THE_CLOCK: Final = re.compile(
    r"^\s*(core_freq|gpu_freq|force_turbo|enable_uart|include)", re.MULTILINE
)


class UnknownClockError(BoardError):
    """Nothing says whether the clock is fixed."""


def times_spi() -> bool:
    return machine.chip() in MHZ


def fixed_mhz() -> int:
    """Raises UnknownClockError, or BoardError if the clock is known to vary."""
    speeds = MHZ[machine.chip()]
    in_force = _firmware_settings()
    # A setting that is left at its default may be left out, or given as 0.
    most = in_force.get("core_freq") or speeds.turbo
    least = in_force.get("core_freq_min") or speeds.idle
    if most == least or in_force.get("core_freq_fixed") or in_force.get("force_turbo"):
        return most
    raise BoardError(
        "the core clock is not fixed, so the spi lights could turn full white and draw 4 A or more",
        f"put core_freq={speeds.wanted} and core_freq_min={speeds.wanted} in /{_CONFIG_TXT}, "
        "as the installer does, then reboot",
    )


def _firmware_settings() -> dict[str, int]:
    """config.txt may have changed since the boot, so it can show only that nothing is set."""
    try:
        noted = machine.firmware_numbers(machine.read_text(_NOTED_AT_BOOT))
        return noted or machine.ask_firmware("get_config", "int")
    except BoardError as error:
        config_txt = machine.read_text(_CONFIG_TXT)
        if config_txt and not _MAY_FIX_THE_CLOCK.search(config_txt):
            return {}
        raise UnknownClockError(error.cause, error.remedy) from None

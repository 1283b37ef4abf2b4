"""The doctor's checks of a Raspberry Pi. A check may also fail by raising BoardError."""

import re
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Final

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError
from troubleboard.boards.gpio import core_clock, pi
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.settings import BoardSettings
from troubleboard.service import unit
from troubleboard.service.doctor import Verdict, refused

_RELEASES: Final = ("bookworm", "trixie")
_SERVICE_GROUPS: Final = ("gpio", "spi", "i2c", "dialout")
_LOW_NOW: Final = 1 << 0
_LOW_SINCE_BOOT: Final = 1 << 16


def model(settings: BoardSettings) -> Verdict:
    machine.require_pi()
    name = machine.read_text("proc/device-tree/model").strip("\0\n") or "a Raspberry Pi"
    if machine.is_pi_5() or core_clock.times_spi():
        return Verdict("ok", name)
    return Verdict("warn", f"{name} is not supported", "use a Zero 2 W, a 3, a 4 or a 5")


def system(settings: BoardSettings) -> Verdict:
    fields = dict(re.findall(r'^(\w+)="?([^"\n]*)', machine.read_text("etc/os-release"), re.M))
    name = f"{fields.get('PRETTY_NAME', 'an unknown system')}, Python {sys.version.split()[0]}"
    if fields.get("VERSION_CODENAME") in _RELEASES:
        return Verdict("ok", name)
    return Verdict("warn", name, "if anything fails, use Raspberry Pi OS Bookworm or Trixie")


def packages(settings: BoardSettings) -> Verdict:
    try:
        return Verdict("ok", ", ".join(pi.import_drivers(settings)))
    except BoardError as error:
        if not unit.is_installed():
            raise
        remedy = f"run the installer again, with --lights {settings.light_driver}"
        return refused(error)._replace(remedy=remedy)


def gpiochip(settings: BoardSettings) -> Verdict:
    if settings.gpio != "lgpio":
        return Verdict("skip", "RPi.GPIO uses none")
    return Verdict("ok", f"the header is /dev/gpiochip{pi.header_chip()}")


def spi(settings: BoardSettings) -> Verdict:
    if not (names := _spi_devices(settings)):
        return Verdict("skip", "neither the sensors nor the lights use it")
    for name in names:
        if not _device(name).exists():
            return Verdict("fail", f"/dev/{name} is missing", pi.TURN_SPI_ON)
    return Verdict("ok", ", ".join(f"/dev/{name}" for name in names))


def i2c(settings: BoardSettings) -> Verdict:
    if not _device(pi.I2C_DEVICE).exists():
        return Verdict("fail", f"/dev/{pi.I2C_DEVICE} is missing", pi.TURN_I2C_ON)
    return Verdict("ok", f"/dev/{pi.I2C_DEVICE}")


def clock(settings: BoardSettings) -> Verdict:
    if settings.light_driver != "spi" or not core_clock.times_spi():
        return Verdict("skip", "these lights do not depend on it")
    try:
        return Verdict("ok", f"fixed at {core_clock.fixed_mhz()} MHz")
    except core_clock.UnknownClockError as error:
        return refused(error, "warn")


def audio(settings: BoardSettings) -> Verdict:
    if settings.light_driver != "pwm" or machine.is_pi_5() or settings.pwm_pin == 21:
        return Verdict("skip", "these lights do not share its hardware")
    if "Headphones" not in machine.read_text("proc/asound/cards"):
        return Verdict("ok", "on-board audio is off")
    remedy = "run the installer with --lights pwm, or set dtparam=audio=off; then reboot"
    return Verdict("fail", "on-board audio uses the same PWM as the lights", remedy)


def permissions(settings: BoardSettings) -> Verdict:
    """Root may use anything, so an installed service is judged by its groups."""
    chips = [f"gpiochip{number}" for number in machine.gpiochips()]
    names = [*_spi_devices(settings), *(chips if settings.gpio == "lgpio" else ["gpiomem"])]
    if settings.light_driver == "pwm" and machine.is_pi_5():
        names.append("pio0")
    if _uses("i2c", settings):
        names.append(pi.I2C_DEVICE)
    for name in (name for name in names if _device(name).exists()):
        if not unit.is_installed():
            group = name[:3] if name.startswith(("spi", "i2c")) else "gpio"
            machine.require_device(name, group, "plug it in")
        elif not _is_open_to_service(_device(name)):
            remedy = "run the installer again, for its udev rules; then reboot"
            return Verdict("fail", f"the service may not use /dev/{name}", remedy)
    if settings.light_driver == "pwm" and not machine.is_pi_5() and unit.is_installed():
        drop_ins = f"etc/systemd/system/{unit.UNIT}.d"
        if not (machine.ROOT / drop_ins / "pwm.conf").exists():
            remedy = "run the installer with --lights pwm"
            return Verdict("fail", "the service lacks the pwm driver's privileges", remedy)
    return Verdict("ok", f"{'the service' if unit.is_installed() else 'you'} may use the devices")


def power(settings: BoardSettings) -> Verdict:
    try:
        flags = machine.ask_firmware("get_throttled").get("throttled", 0)
    except BoardError as error:
        return refused(error, "warn")
    remedy = "use a stronger supply or a shorter lead, or lower lights.budget_ma"
    if flags & _LOW_NOW:
        return Verdict("fail", "the supply's voltage is too low", remedy)
    if flags & _LOW_SINCE_BOOT:
        return Verdict("warn", "the supply's voltage has dipped since boot", remedy)
    return Verdict("ok", "no under-voltage since boot")


def checks_for(settings: BoardSettings) -> dict[str, Callable[[BoardSettings], Verdict]]:
    return {
        "model": model,
        "os": system,
        "packages": packages,
        "gpiochip": gpiochip,
        "spi": spi,
        **({"i2c": i2c} if _uses("i2c", settings) else {}),
        "core clock": clock,
        "audio": audio,
        "permissions": permissions,
        "power": power,
    }


def _uses(bus: str, settings: BoardSettings) -> bool:
    return bus in sensor_kind(settings.sensor_kind).buses


def _spi_devices(settings: BoardSettings) -> list[str]:
    needed = {"spidev0.0": settings.light_driver == "spi", "spidev0.1": _uses("spi", settings)}
    return [name for name in needed if needed[name]]


def _device(name: str) -> Path:
    return machine.ROOT / "dev" / name


def _is_open_to_service(device: Path) -> bool:
    groups = re.findall(r"^([^:\n]+):[^:\n]*:(\d+):", machine.read_text("etc/group"), re.M)
    status = device.stat()
    is_ours = any(int(id_) == status.st_gid and name in _SERVICE_GROUPS for name, id_ in groups)
    needed = stat.S_IRGRP | stat.S_IWGRP if is_ours else stat.S_IROTH | stat.S_IWOTH
    return status.st_mode & needed == needed

"""Finding a kind of sensors by its name. Only the one that is chosen is imported."""

from functools import cache
from pkgutil import resolve_name
from typing import Final

from troubleboard.boards.board import BoardError, install_remedy
from troubleboard.boards.sensors.interface import Sensors
from troubleboard.config.settings import NO_SENSORS, Config
from troubleboard.errors import InputError, reason
from troubleboard.layout.wiring import signature_name

ENTRY_POINTS: Final = "troubleboard.sensors"

_BUILT_IN: Final = {
    "74hc165": "troubleboard.boards.sensors.shift_registers:ShiftRegisters",
    "mcp23017": "troubleboard.boards.sensors.mcp23017:Mcp23017s",
    "matrix": "troubleboard.boards.sensors.matrix:ReedMatrix",
    NO_SENSORS: "troubleboard.boards.sensors.interface:NoSensors",
}


class SensorKindError(BoardError, InputError):
    """`board.sensor_kind` names something that cannot be had, however often it is tried."""


@cache
def sensor_kind(name: str) -> type[Sensors]:
    """The class of a kind, built in or installed. Raises SensorKindError."""
    target = _BUILT_IN.get(name) or _installed(name)
    try:
        kind = resolve_name(target)
    except Exception as error:
        mend = f"mend or reinstall the package that has {target}"
        raise SensorKindError(
            f"the sensor kind {name} does not load ({reason(error)})",
            install_remedy(name) if name in _BUILT_IN else mend,
        ) from error
    if not (isinstance(kind, type) and issubclass(kind, Sensors)):
        raise SensorKindError(f"{target} is no subclass of Sensors", "see docs/sensors.md")
    return kind


def explain_bad_scan(scan: bytes, config: Config) -> tuple[str, str]:
    """Why the configured wiring turns a scan down, and the remedy, for the log and the tools."""
    if name := signature_name(scan):
        return (
            f"the scans carry the signature of a {name} board, and another wiring is in use",
            f'set wiring.name = "{name}" (in the file, name = "{name}" under [wiring]), '
            "and remove any wiring.sensors",
        )
    return sensor_kind(config.board.sensor_kind).explain_bad_scan(scan, config.wiring)


def _installed(name: str) -> str:
    from importlib.metadata import entry_points

    installed = {each.name.lower(): each.value for each in entry_points(group=ENTRY_POINTS)}
    if name not in installed:
        raise SensorKindError.unknown("board.sensor_kind", name, [*_BUILT_IN, *installed])
    return installed[name]

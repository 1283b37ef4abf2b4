"""What `trouble calibrate` learnt, kept in the state folder beside the games."""

from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from troubleboard.config.file import may_exist, read_limited
from troubleboard.config.wiring import with_wiring
from troubleboard.errors import InputError
from troubleboard.layout.wiring import REFERENCE, Wiring


class CalibrationError(InputError):
    """A saved calibration that cannot be used."""


class NewerFormatError(CalibrationError):
    """A calibration that this version must neither use nor replace."""


FILE_NAME: Final = "calibration.json"
FORMAT_VERSION: Final = 1


class _Versioned(Struct):
    format: int


class _Calibration(_Versioned):
    sensors: str
    lights: str
    full_level: int


def calibrated_wiring(folder: Path) -> Wiring:
    """The wiring that is saved in a folder, or else REFERENCE. Raises CalibrationError."""
    path = folder / FILE_NAME
    if not may_exist(path):
        return REFERENCE
    try:
        data = read_limited(path)
    except InputError as error:
        raise CalibrationError.at(path, error) from None
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) <= FORMAT_VERSION:
            table = msgspec.structs.asdict(msgspec.json.decode(data, type=_Calibration))
            del table["format"]
            return with_wiring(REFERENCE, table)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise CalibrationError(f"{path} is damaged ({cause})", "run `trouble calibrate`") from None
    raise NewerFormatError(
        f"{path} was written by a newer troubleboard (format {version})", "upgrade, or remove it"
    )


def encoded(wiring: Wiring) -> bytes:
    sensors, lights = " ".join(wiring.sensors), " ".join(wiring.lights)
    calibration = _Calibration(FORMAT_VERSION, sensors, lights, wiring.full_level)
    return msgspec.json.format(msgspec.json.encode(calibration)) + b"\n"

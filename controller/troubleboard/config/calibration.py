"""What `trouble calibrate` learnt, kept in the state folder beside the games."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from troubleboard.config.file import may_exist, read_limited
from troubleboard.config.wiring import MOST_INPUTS, with_wiring
from troubleboard.errors import InputError
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import REFERENCE, UNUSED, Wiring
from troubleboard.rules import HOLES


class CalibrationError(InputError):
    """A saved calibration that cannot be used."""


class NewerFormatError(CalibrationError):
    """A calibration that this version must neither use nor replace."""


FILE_NAME: Final = "calibration.json"
NOTEBOOK_FILE_NAME: Final = "calibration-unfinished.json"
FORMAT_VERSION: Final = 1

_Input = Annotated[int, Meta(ge=0, lt=MOST_INPUTS)]


class _Versioned(Struct):
    format: int


class _Calibration(_Versioned):
    sensors: str
    lights: str
    full_level: int


def calibrated_wiring(folder: Path, otherwise: Wiring = REFERENCE) -> Wiring:
    """The wiring that is saved in a folder, if there is one. Raises CalibrationError."""
    path = folder / FILE_NAME
    if not may_exist(path):
        return otherwise
    try:
        data = read_limited(path)
    except InputError as error:
        raise CalibrationError.at(path, error) from None
    return decoded(data, path)


def decoded(data: bytes, path: Path) -> Wiring:
    """Raises CalibrationError, which names `path`."""
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) <= FORMAT_VERSION:
            table = msgspec.structs.asdict(msgspec.json.decode(data, type=_Calibration))
            del table["format"]
            return replace(with_wiring(REFERENCE, table), stated=frozenset())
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


class Notebook(Struct):
    """What an unfinished calibration has learnt, so that it can be stopped and taken up again.

    `sensors` has each hole's input, `lights` each pixel's name, and `restless` what has changed.
    """

    format: Literal[1] = 1
    sensors: dict[str, _Input] = {}
    lights: list[str] = []
    restless: set[_Input] = set()

    def __post_init__(self) -> None:
        if not (
            set(self.sensors) <= set(HOLES)
            and len(set(self.sensors.values())) == len(self.sensors)
            and set(self.lights) <= {*HOLES, *PIPS, UNUSED}
        ):
            raise ValueError("it does not describe a board")

    @classmethod
    def kept_in(cls, folder: Path) -> "Notebook":
        """The folder's notebook, or an empty one if that is missing or unreadable."""
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(read_limited(folder / NOTEBOOK_FILE_NAME), type=cls)
        return cls()

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)

"""What a calibration has learnt so far, kept so that it can be stopped and taken up again."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from troubleboard.config.file import read_limited
from troubleboard.config.wiring import MOST_INPUTS
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import UNUSED
from troubleboard.rules import HOLES

FILE_NAME: Final = "calibration-unfinished.json"

_Input = Annotated[int, Meta(ge=0, lt=MOST_INPUTS)]


class Notebook(Struct):
    """`sensors` has each hole's input, `lights` each pixel's name, `restless` what has changed."""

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
        """One that is missing or unreadable only means starting at the first hole."""
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(read_limited(folder / FILE_NAME), type=cls)
        return cls()

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)

"""What the page can do with a board besides playing on it."""

from msgspec import Struct

from troubleboard.host.dome_pairing import DomePairing
from troubleboard.host.light_calibration import LightCalibration
from troubleboard.host.recess import Recess


class Backstage(Struct, frozen=True):
    recess: Recess
    pairing: DomePairing
    calibration: LightCalibration | None = None  # only a real board has one

"""A whole board of emulated chips, with the handles that hands and faults have on a real one."""

from collections.abc import Iterable
from random import Random
from typing import Final

from troubleboard.boards.board import Board
from troubleboard.boards.gpio.button import STEADY
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE, UNUSED, Wiring
from troubleboard.lights.frame import Pixel, lit_pixels
from troubleboard.sim.emulated.cable import Cable
from troubleboard.sim.emulated.chips import Button, Clock, HallSensors
from troubleboard.sim.emulated.pins import board_on
from troubleboard.sim.emulated.sensor_chips import chips_for
from troubleboard.sim.emulated.strip import Strip

# One period for every sensor, or the (shortest, longest) from which each draws its own.
SensorPeriod = int | tuple[int, int]

SENSOR_PERIOD_MS: Final = 50
REAL_SENSOR_PERIODS_MS: Final = (27, 75)
BUTTON: Final = "button"

_DEFAULT_SETTINGS: Final = BoardSettings()


class EmulatedBoard:
    """`clock` gives whole milliseconds. `seed` fixes the sensors' timing and the button's bounce.

    The chips outlive whatever drives them: pegs and faults stay as they are across `power_off`.
    """

    def __init__(
        self,
        clock: Clock,
        wiring: Wiring = REFERENCE,
        settings: BoardSettings = _DEFAULT_SETTINGS,
        seed: int = 0,
        sensor_period: SensorPeriod = SENSOR_PERIOD_MS,
    ) -> None:
        random = Random(seed)
        self.wiring = wiring
        self._settings = settings
        shortest, longest = [sensor_period] * 2 if isinstance(sensor_period, int) else sensor_period
        self._sensors = HallSensors(clock, wiring, random, shortest, longest)
        self.chips = chips_for(settings)(self._sensors.levels, settings)
        self._button = Button(clock, random)
        self._strip = Strip(clock, len(wiring.lights), settings.pixel_order)
        self._cable = Cable(self.chips, self._button, self._strip)

    @property
    def cable(self) -> Cable:
        """The bare wires, for putting the chips behind some other driver."""
        return self._cable

    def open(self) -> Board:
        """The Pi's own board class, over mock pins. Its lights always use the `spi` driver."""
        return board_on(self._cable, self._settings, self.wiring)

    def power_off(self) -> None:
        """Cut the opened board off for good, with no shutdown. The strip goes dark."""
        dead, self._cable = self._cable, Cable(self.chips, self._button, self._strip)
        self._cable.plugged, dead.plugged = dead.plugged, False
        self.chips.lose_power()
        self._strip.lose_power()

    @property
    def pegs(self) -> frozenset[str]:
        """The holes that really hold a peg, whatever their sensors say."""
        return self._sensors.pegs

    def set_peg(self, hole: str, present: bool) -> None:
        """Place or lift a peg. The hole's sensor reports it at its next sample."""
        self._sensors.set_peg(hole, present)

    def stand(self, holes: Iterable[str]) -> None:
        """Have pegs in exactly these holes, already sampled. Faults stay."""
        self._sensors.stand(holes)

    def press(self) -> None:
        self._button.set_down(True)

    def release(self) -> None:
        self._button.set_down(False)

    def stick(self, hole: str, full: bool) -> None:
        """Force a sensor's output at once, or the BUTTON's: full is down."""
        if hole == BUTTON:
            self._button.stick(full)
        else:
            self._sensors.stick(hole, full)

    def chatter(self, hole: str) -> None:
        """Flip a sensor's output, or the BUTTON's, now and every 100 ms."""
        if hole == BUTTON:
            self._button.chatter()
        else:
            self._sensors.chatter(hole)

    def bridge(self, hole_a: str, hole_b: str) -> None:
        """Short two open-drain outputs together: if either is low, both are."""
        self._sensors.bridge(hole_a, hole_b)

    def heal(self, hole: str) -> None:
        """Undo `stick`, `chatter` and `bridge` for one hole, or for the BUTTON."""
        if hole == BUTTON:
            self._button.heal()
        else:
            self._sensors.heal(hole)

    def unplug(self) -> None:
        """Pull the cable: no sensor answers, the button reads up and the strip goes dark."""
        self._cable.plugged = False
        self.chips.lose_power()
        self._strip.lose_power()

    def replug(self) -> None:
        """Push the cable back. The strip stays dark until the next frame."""
        self._cable.plugged = True

    def strip(self) -> list[Pixel]:
        """Every pixel in wire order, as decoded from MOSI."""
        return self._strip.pixels()

    def latched_pixels(self) -> Iterable[Pixel]:
        """The same, but decoded only when it is read, which any thread may do."""
        return self._strip.latched_pixels()

    def lights(self) -> dict[str, Pixel]:
        """The holes and pips that are not black."""
        return lit_pixels(self.wiring.lights, self.strip())

    def visible_pixels(self) -> int:
        """How many of the pixels under holes and pips are lit."""
        named = zip(self.wiring.lights, self.strip(), strict=True)
        return sum(any(pixel) for name, pixel in named if name != UNUSED)

    def is_quiet(self) -> bool:
        """Whether a clock may jump: no output is about to change, and the button is debounced."""
        return self._sensors.is_quiet() and self._button.has_rested(2 * STEADY)

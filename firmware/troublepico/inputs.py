"""The 74HC165 chain and the button."""

from machine import SPI, Pin

from troublepico import wiring

_CHAIN_HERTZ = 500_000
_STEADY_MS = 20
_STUCK_MS = 60_000
_LONGEST_MS = 86_400_000
_PRESSES_KEPT = 4

# A press can begin one scan and 5 ms of bounce before it is first seen. Counting that in means
# that a hold of exactly three seconds never measures less.
_UNSEEN_MS = 10


class Chain:
    def __init__(self) -> None:
        self._load = Pin(wiring.LOAD_PIN, Pin.OUT, value=1)
        # With the board unplugged the pull-down reads zeros, which lack the wiring signature.
        data = Pin(wiring.CHAIN_PIN, Pin.IN, Pin.PULL_DOWN)
        self._spi = SPI(
            0,
            baudrate=_CHAIN_HERTZ,
            polarity=0,
            phase=0,
            sck=Pin(wiring.CLOCK_PIN),
            mosi=Pin(wiring.UNUSED_TX_PIN),
            miso=data,
        )

    def read_into(self, levels: bytearray) -> None:
        self._load.value(0)
        self._load.value(1)
        self._spi.readinto(levels)


class Button:
    """Counts and times presses.

    One that is under way at `forget` is no press, and shows as held only once it counts as stuck.
    """

    def __init__(self) -> None:
        self._pin = Pin(wiring.BUTTON_PIN, Pin.IN, Pin.PULL_UP)
        self.forget()

    def forget(self) -> None:
        self.count = 0
        self.lengths: list[int] = []
        self.held: int | None = None
        self._down = not self._pin.value()
        self._changed_for: int | None = None
        self._down_since_start: int | None = 0 if self._down else None

    def poll(self, elapsed: int) -> bool:
        """Take one reading, `elapsed` ms after the last, and say if a press began or ended."""
        down = not self._pin.value()
        if self._changed_for is None:
            self._lengthen(elapsed)
            if down != self._down:
                self._changed_for = 0
            return False
        changed_for = self._changed_for + elapsed
        if down == self._down:
            self._changed_for = None
            self._lengthen(changed_for)
            return False
        if changed_for < _STEADY_MS:
            self._changed_for = changed_for
            return False
        if self.held is not None and self._down_since_start is None:
            self.count += 1
            self.lengths.append(self.held)
            self.lengths = self.lengths[-_PRESSES_KEPT:]
        self._down, self._changed_for, self._down_since_start = down, None, None
        self.held = changed_for + _UNSEEN_MS if down else None
        return True

    def _lengthen(self, elapsed: int) -> None:
        if self.held is not None:
            self.held = min(self.held + elapsed, _LONGEST_MS)
        elif self._down_since_start is not None:
            self._down_since_start += elapsed
            if self._down_since_start >= _STUCK_MS:
                self.held = self._down_since_start

"""A whole game in this process, on the virtual clock, with a tidy pair of hands."""

from typing import Any, Final

import msgspec

from troubleboard.api.state import State
from troubleboard.config.keys import LONGEST_TIME, parse_time
from troubleboard.errors import InputError
from troubleboard.lights.frame import Pixel
from troubleboard.rules import COLOURS, Position
from troubleboard.rules.holes import HOME, HOME_COLOUR
from troubleboard.rules.notation import parse_hole_or_home
from troubleboard.sim.script.replay import Replay

_SLOWEST_SENSOR_MS: Final = 100


class Table:
    """Bad input raises ValueError. A move against the rules does not: the board corrects it."""

    def __init__(self) -> None:
        self._replay = Replay()
        self._stage = self._replay.stage
        self.position(str(Position.start(COLOURS)))

    @property
    def state(self) -> State:
        return self._stage.state()

    @property
    def lights(self) -> dict[str, Pixel]:
        return self._stage.board.lights()

    @property
    def events(self) -> list[dict[str, Any]]:
        """Since the last `position`."""
        notices = self._stage.host.notices.after(self._last_before)
        return [msgspec.json.decode(notice.json) for notice in notices]

    def position(self, position: str) -> None:
        self.play(f"position {position}")
        self._last_before = self._stage.host.notices.last_id

    def set(self, settings: str) -> None:
        self.play(f"set {settings}")

    def pop(self, die: int | None = None) -> None:
        """It returns once the die has come to rest, and another pop would count."""
        times = self._stage.host.config.times
        self.play(f"pop {'' if die is None else die}\nwait {max(times.tumble, times.double_pop)}ms")

    def move(self, source: str, target: str) -> None:
        """Either may be a whole Home, such as RH. A peg on the target is first sent to its Home."""
        source, target = self._hole(source, full=True), self._hole(target, full=False)
        pegs = self._stage.pegs.on_board
        if source not in pegs:
            raise InputError(f"{source} holds no peg")
        if target in pegs and target != source:
            self._carry(target, self._hole(HOME[pegs[target]], full=False))
        self._carry(source, target)
        self.wait((self._stage.host.config.times.settle + _SLOWEST_SENSOR_MS) / 1000)

    def wait(self, seconds: float | str) -> None:
        """A time may also be written as in a script, such as "300ms"."""
        if isinstance(seconds, str):
            time = parse_time(seconds)
        elif isinstance(seconds, int | float) and 0 <= seconds <= LONGEST_TIME / 1000:
            time = round(seconds * 1000)
        else:
            raise InputError(f"cannot wait {seconds!r}", 'give seconds, or a time such as "300ms"')
        self.play(f"wait {time}ms")

    def play(self, script: str) -> None:
        self._replay.play(script)

    def close(self) -> None:
        self._stage.close()

    def _carry(self, source: str, target: str) -> None:
        self.play(f"lift {source}\nplace {target} {self._stage.pegs.on_board[source]}")

    def _hole(self, word: str, full: bool) -> str:
        name = parse_hole_or_home(str(word))
        if name not in HOME.values():
            return name
        if hole := self._stage.pegs.home_hole(HOME_COLOUR[name], full):
            return hole
        raise InputError(f"{name} has no {'peg' if full else 'empty hole'}")

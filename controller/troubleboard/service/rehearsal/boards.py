"""Emulated boards to try the tools on: wired at random, or with faults planted."""

import time
from random import Random
from typing import Final

from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.errors import InputError
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, UNUSED, Wiring
from troubleboard.rules import HOLES
from troubleboard.rules.notation import parse_hole
from troubleboard.sim.emulated import EmulatedBoard

_EXAMPLES: Final = {
    "dead": "dead=T5",
    "stuck": "stuck=T5",
    "chatter": "chatter=T5",
    "bridge": "bridge=T5,T6",
    "unplugged": "unplugged",
}


class VirtualClock:
    """`paced` lets real time pass as well, for somebody who is watching."""

    def __init__(self, paced: bool = False) -> None:
        self._now, self._paced = 0, paced

    def __call__(self) -> int:
        return self._now

    def tick(self) -> int:
        if self._paced:
            time.sleep(SCAN_MS / 1000)
        self._now += SCAN_MS
        return self._now


def shuffled_wiring(seed: int | None, is_chain: bool = True, pixels_each: int = 1) -> Wiring:
    """Either polarity, a few unused pixels, and perhaps no die. A chain may have 72 inputs."""
    random = Random(seed)
    spares = random.choices((TIED_LOW, TIED_HIGH), k=random.choice((4, 12)) if is_chain else 4)
    sensors = [*HOLES, *spares]
    lights = [*HOLES * pixels_each, *random.choice((PIPS, ())), *[UNUSED] * random.randrange(6)]
    random.shuffle(sensors)
    random.shuffle(lights)
    return Wiring((*sensors, *[TIED_HIGH] * 8), tuple(lights), random.randrange(2))


def plant(board: EmulatedBoard, fault: str) -> None:
    """Raises InputError."""
    kind, _, names = fault.lower().partition("=")
    if kind not in _EXAMPLES:
        raise InputError.unknown("fault", kind, _EXAMPLES)
    match kind, [parse_hole(name) for name in names.replace(",", " ").split()]:
        case "dead" | "stuck", [hole]:
            board.stick(hole, full=kind == "stuck")
        case "chatter", [hole]:
            board.chatter(hole)
        case "bridge", [first, second] if first != second:
            board.bridge(first, second)
        case "unplugged", []:
            board.unplug()
        case _:
            raise InputError(f"write that fault like this: --plant {_EXAMPLES[kind]}")

"""The committed KiCad boards, read without KiCad and plugged together as a builder would."""

import re
from cmath import rect
from dataclasses import dataclass, field
from functools import cache
from math import radians
from pathlib import Path

FILES = Path(__file__).parents[2] / "hardware/files"


@dataclass(eq=False)
class Part:
    """Places are x + yj from the middle of the game. `nets` and `pads` are by pin number."""

    reference: str
    value: str
    at: complex
    underneath: bool
    nets: dict = field(default_factory=dict)
    pads: dict = field(default_factory=dict)


@cache
def board(name, files=FILES):
    text = (files / name / f"kicad/{name}.kicad_pcb").read_text(encoding="utf-8")
    stack = [[]]
    for token in re.findall(r'"(?:\\.|[^"\\])*"|[()]|[^\s()]+', re.sub(r"\(xy .*\)", "", text)):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token.strip('"'))
    return stack[0][0]


def find(node, name):
    return [child[1:] for child in node if isinstance(child, list) and child[0] == name]


def place(node, name="at"):
    x, y, *_ = find(node, name)[0]
    return complex(float(x), float(y))


def parts(name, files=FILES, seat=0):
    centre = place(find(board(name, files), "setup")[0], "grid_origin")
    found = []
    for footprint in find(board(name, files), "footprint"):
        texts = {entry[0]: entry[1] for entry in find(footprint, "property")}
        at = place(footprint) - centre
        turn = rect(1, -radians(float([*find(footprint, "at")[0], 0][2])))
        underneath = find(footprint, "layer") == [["B.Cu"]]
        part = Part(texts["Reference"], texts["Value"], at * 1j**seat, underneath)
        for pad in find(footprint, "pad"):
            if pad[0]:
                pin = int(pad[0]) if pad[0].isdigit() else pad[0]
                part.nets[pin] = (name, seat, find(pad, "net")[0][1])
                part.pads[pin] = (at + place(pad) * turn) * 1j**seat
        found.append(part)
    return found


class Assembly:
    """The hub and four quadrants. A plug's pin joins whichever socket pin lies under it."""

    def __init__(self, files=FILES):
        quadrants = [part for seat in range(4) for part in parts("quadrant", files, seat)]
        self.parts = parts("hub", files) + quadrants
        sockets = [
            (at, socket.nets[pin])
            for socket in self.named("QUADRANT")
            for pin, at in socket.pads.items()
        ]
        for plug in self.named("HUB"):
            for pin, at in plug.pads.items():
                (under,) = [net for there, net in sockets if abs(there - at) < 0.01]
                self.join(plug.nets[pin], under)

    def join(self, net, other):
        for part in self.parts:
            part.nets = {pin: other if own == net else own for pin, own in part.nets.items()}

    def named(self, *values):
        return [part for part in self.parts if part.value in values]

    def on(self, nets, value, pin):
        return [part for part in self.named(value) if part.nets[pin] in nets]

    def through(self, net, *resistors):
        """A net, and those one resistor of these values away."""
        ends = [set(resistor.nets.values()) for resistor in self.named(*resistors)]
        return {net}.union(*(pair for pair in ends if net in pair))

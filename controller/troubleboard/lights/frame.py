"""From a scene to the levels on the wire: rhythm, gamma, brightness and the current limiter."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Final

from troubleboard.config.settings import Look
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.hues import Hue, hue_of
from troubleboard.lights.scene import Glow
from troubleboard.lights.styles import NOT_BEST, PALETTES, WHITE

Pixel = tuple[int, int, int]

BLACK: Final[Pixel] = (0, 0, 0)
CHANNEL_MA: Final = 20
IDLE_MA: Final = 1

# A game uses some dozens of glows again and again, and each passing effect adds a few of its own.
_MOST_CYCLES: Final = 128


class _Cycle(dict[int, Pixel]):
    """One glow's pixel at each moment of its period, worked out when it is first wanted."""

    def __init__(self, look: Look, dimmed: float, glow: Glow) -> None:
        style, colour = glow.style, glow.colour
        tint = style.tint or (PALETTES[look.palette][look.paint(colour)] if colour else WHITE)
        self.hue = hue_of(tint, look.gamma)
        self._look, self._glow = look, glow
        self._dimmed = dimmed * NOT_BEST if glow.not_best else dimmed
        # A rhythm that would dip under its hue's lowest step is lifted whole, and so still shows.
        self._lift = max(self.hue.lowest - self._step(style.low), 0)

    def __missing__(self, moment: int) -> Pixel:
        style = self._glow.style
        phase = (moment / style.period_ms - self._glow.order * style.stagger) % 1
        self[moment] = self.hue[round(self._step(style.level(phase)) + self._lift)]
        return self[moment]

    def _step(self, level: float) -> float:
        seen: float = (level * self._dimmed) ** self._look.gamma
        return 255 * self._look.brightness * self.hue.strength * seen


class Painter:
    """Draws scenes on a strip, whose names `lights` gives in wire order."""

    def __init__(self, lights: Sequence[str], look: Look, dimmed: float = 1) -> None:
        self.look, self.dimmed = look, dimmed
        self._length = len(lights)
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(lights):
            self._places.setdefault(name, []).append(place)
        self._spare = max(look.budget_ma - IDLE_MA * len(lights), 0) * 255 / CHANNEL_MA
        self._cycle_of = lru_cache(_MOST_CYCLES)(partial(_Cycle, look, dimmed))
        self._scene: Mapping[str, Glow] | None = None
        self._still: list[Pixel] = []
        self._still_levels = 0
        self._moving: list[tuple[int, _Cycle, int, int]] = []
        self._hues: dict[int, Hue] = {}

    def draw(self, scene: Mapping[str, Glow], now: int) -> list[Pixel]:
        """A scene must not change once it has been drawn: drawing it again only moves it on."""
        if scene is not self._scene:
            self._prepare(scene)
        frame, wanted = self._still.copy(), self._still_levels
        for place, cycle, since, period in self._moving:
            frame[place] = red, green, blue = cycle[(now - since) % period if now > since else 0]
            wanted += red + green + blue
        return frame if wanted <= self._spare else self._limited(frame, wanted)

    def _limited(self, frame: list[Pixel], wanted: int) -> list[Pixel]:
        # Each lit pixel keeps its lowest step, and may be rounded up: that is set aside first.
        kept = sum(sum(hue[0]) + 1 for hue in self._hues.values())
        scale = max(self._spare - kept, 0) / wanted
        for place, hue in self._hues.items():
            frame[place] = hue[int(max(frame[place]) * scale)]
        return frame

    def _prepare(self, scene: Mapping[str, Glow]) -> None:
        """Paint the steady lights once, and list those that each frame must move on."""
        self._scene, self._still_levels = scene, 0
        self._still, self._moving, self._hues = [BLACK] * self._length, [], {}
        for name, glow in scene.items():
            cycle, style = self._cycle_of(glow), glow.style
            for place in self._places.get(name, ()):
                self._hues[place] = cycle.hue
                if style.low == style.high:
                    self._still[place] = red, green, blue = cycle[0]
                    self._still_levels += red + green + blue
                else:
                    self._moving.append((place, cycle, glow.since, style.period_ms))


def lit_pixels(lights: Sequence[str], frame: Iterable[Pixel]) -> dict[str, Pixel]:
    """The holes and pips that are not black."""
    named = zip(lights, frame, strict=True)
    return {name: pixel for name, pixel in named if any(pixel) and name != UNUSED}


def current_ma(frame: Sequence[Pixel]) -> float:
    return IDLE_MA * len(frame) + sum(map(sum, frame)) * CHANNEL_MA / 255


def for_screen(pixel: Sequence[int], look: Look) -> list[int]:
    """A pixel as the eye sees it, with gamma and brightness undone."""
    return [round(255 * min(c / 255 / look.brightness, 1) ** (1 / look.gamma)) for c in pixel]

"""From a scene to the levels on the wire: rhythm, gamma, brightness and the current limiter."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Final

from troubleboard.config.look import Look
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.scene import Glow
from troubleboard.lights.styles import NOT_BEST, PALETTES, WHITE, Tint
from troubleboard.rules.holes import SEAT

Pixel = tuple[int, int, int]

BLACK: Final[Pixel] = (0, 0, 0)
CHANNEL_MA: Final = 20
IDLE_MA: Final = 1

# A game uses some dozens of glows again and again, and each passing effect adds a few of its own.
_MOST_CYCLES: Final = 128


class _Cycle(dict[int, Pixel]):
    """One glow's pixel at each moment of its period, worked out when it is first wanted."""

    def __init__(self, look: Look, dimmed: float, glow: Glow) -> None:
        self._look, self._dimmed, self._glow = look, dimmed, glow

    def __missing__(self, moment: int) -> Pixel:
        self[moment] = _pixel(self._glow, self._look, moment, self._dimmed)
        return self[moment]


class Painter:
    """Draws scenes on a strip, whose names `lights` gives in wire order."""

    def __init__(self, lights: Sequence[str], look: Look, dimmed: float = 1) -> None:
        self.look, self.dimmed = look, dimmed
        self._length = len(lights)
        self._places = {name: place for place, name in enumerate(lights)}
        self._spare = max(look.budget_ma - IDLE_MA * len(lights), 0) * 255 / CHANNEL_MA
        self._cycle_of = lru_cache(_MOST_CYCLES)(partial(_Cycle, look, dimmed))
        self._scene: Mapping[str, Glow] | None = None
        self._still: list[Pixel] = []
        self._still_levels = 0
        self._moving: list[tuple[int, _Cycle, int, int]] = []

    def draw(self, scene: Mapping[str, Glow], now: int) -> list[Pixel]:
        """A scene must not change once it has been drawn: drawing it again only moves it on."""
        if scene is not self._scene:
            self._prepare(scene)
        frame, wanted = self._still.copy(), self._still_levels
        for place, cycle, since, period in self._moving:
            frame[place] = red, green, blue = cycle[(now - since) % period if now > since else 0]
            wanted += red + green + blue
        if wanted <= self._spare:
            return frame
        # Each lit pixel keeps its last step of light, so that much is set aside first.
        scale = max(self._spare - 3 * len(scene), 0) / wanted
        return [p if p == BLACK else _never_black(*(c * scale for c in p)) for p in frame]

    def _prepare(self, scene: Mapping[str, Glow]) -> None:
        """Paint the steady lights once, and list those that each frame must move on."""
        self._scene, self._still_levels = scene, 0
        self._still, self._moving = [BLACK] * self._length, []
        for name, glow in scene.items():
            if (place := self._places.get(name)) is None:
                continue
            cycle, style = self._cycle_of(glow), glow.style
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


def _pixel(glow: Glow, look: Look, moment: int, dimmed: float) -> Pixel:
    style, colour, order, not_best, _ = glow
    phase = (moment / style.period_ms - order * style.stagger) % 1
    level = style.low + (style.high - style.low) * style.rhythm(phase)
    level *= dimmed * NOT_BEST if not_best else dimmed
    tint = style.tint or (PALETTES[look.palette][look.colours[SEAT[colour]]] if colour else WHITE)
    red, green, blue = _linear(tint, look.gamma)
    scale = 255 * look.brightness * level**look.gamma
    return _never_black(scale * red + 0.5, scale * green + 0.5, scale * blue + 0.5)


@lru_cache(maxsize=64)
def _linear(tint: Tint, gamma: float) -> Tint:
    return tint[0] ** gamma, tint[1] ** gamma, tint[2] ** gamma


def _never_black(red: float, green: float, blue: float) -> Pixel:
    brightest = max(red, green, blue)
    if brightest >= 1:
        return int(red), int(green), int(blue)
    return int(red == brightest), int(green == brightest), int(blue == brightest)

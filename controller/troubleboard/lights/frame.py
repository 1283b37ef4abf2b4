"""From a scene to the levels on the wire: rhythm, gamma, brightness and the current limiter."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Final

from troubleboard.config.settings import Look
from troubleboard.layout.wiring import UNUSED, WS2812B_MA
from troubleboard.lights.roles import Light, Lights
from troubleboard.lights.styles import NOT_BEST, LightTheme, Tint

Pixel = tuple[int, int, int]

BLACK: Final[Pixel] = (0, 0, 0)
POINTER: Final[Pixel] = (90, 90, 90)  # a tool's one lit pixel, which is white in any order
IDLE_MA: Final = 1

_WHITE_LEVELS: Final = 3 * 255
# A game uses some dozens of glows again and again, and each passing effect adds a few of its own.
_MOST_CYCLES: Final = 128
# A channel that looks at least this bright beside the brightest makes the colour what it is.
_TELLING: Final = 0.5
_FEW_STEPS: Final = 3


class Hue(dict[int, Pixel]):
    """A colour at each of its brightest channel's 255 steps, but never under the step `lowest`.

    In the lowest few steps, rounding alone would change it.
    """

    def __init__(self, tint: Tint, gamma: float) -> None:
        self.strength: float = max(tint) ** gamma
        shares = [channel / max(tint) for channel in tint]
        self._parts = [(share**gamma, share >= _TELLING) for share in shares]
        # Amber has a quarter as much green as red, so under four steps it is red or yellow.
        self.lowest: int = max(round(1 / part) for part, is_telling in self._parts if is_telling)

    def __missing__(self, step: int) -> Pixel:
        shown = min(max(step, self.lowest), 255)
        # Yellow's second step would otherwise be (2, 1, 0), which is orange. A mere trace is always
        # rounded down, lest it become telling.
        rounding = 0.75 if shown < _FEW_STEPS else 0.5
        red, green, blue = (
            int(shown * part + (rounding if is_telling else 0)) for part, is_telling in self._parts
        )
        self[step] = red, green, blue
        return self[step]


_hue_of: Final = lru_cache(maxsize=64)(Hue)


class _Cycle(dict[int, Pixel]):
    """One glow's pixel at each moment of its period, worked out when it is first wanted."""

    def __init__(self, look: Look, theme: LightTheme, dimmed: float, glow: Light) -> None:
        self.style = style = theme.styles[glow.role]
        name = style.colour or (look.paint(glow.colour) if glow.colour else style.for_nobody)
        self.hue = _hue_of(theme.palettes[look.palette][name], look.gamma)
        self._look, self._glow = look, glow
        self._dimmed = dimmed * NOT_BEST if glow.not_best else dimmed
        # A rhythm that would dip under its hue's lowest step is lifted whole, and so still shows.
        self._lift = max(self.hue.lowest - self._step(style.low), 0)

    def at(self, now: int) -> Pixel:
        return self[max(now - self._glow.since, 0) % self.style.period_ms]

    def __missing__(self, moment: int) -> Pixel:
        style = self.style
        phase = (moment / style.period_ms - self._glow.order * style.stagger) % 1
        self[moment] = self.hue[round(self._step(style.level(phase)) + self._lift)]
        return self[moment]

    def _step(self, level: float) -> float:
        seen: float = (level * self._dimmed) ** self._look.gamma
        return 255 * self._look.brightness * self.hue.strength * seen


class Painter:
    """Draws scenes on a strip, whose names `lights` gives in wire order."""

    def __init__(
        self, lights: Sequence[str], look: Look, theme: LightTheme, dimmed: float = 1
    ) -> None:
        self.look, self.styles, self.dimmed = look, theme.styles, dimmed
        self._spare = spare_levels(look, len(lights))
        self._cycle_of = lru_cache(_MOST_CYCLES)(partial(_Cycle, look, theme, dimmed))
        self._places: dict[str, list[int]] = {name: [] for name in lights}
        for place, name in enumerate(lights):
            self._places[name].append(place)
        self._frame, self._levels = [BLACK] * len(lights), 0
        self._scene: Lights = {}
        self._pulsing: dict[str, _Cycle] = {}  # those of its lights that have a rhythm
        self._drawn_at = 0

    def draw(self, scene: Lights, now: int) -> list[Pixel]:
        """Only what differs from the last scene, or has a rhythm that has moved on, is painted."""
        last, has_moved_on = self._scene, now != self._drawn_at
        self._scene, self._drawn_at = scene, now
        if scene is not last:
            for name in last.keys() - scene.keys():
                self._paint(name, BLACK)
                self._pulsing.pop(name, None)
            for name, glow in scene.items():
                if glow != last.get(name):
                    self._begin(name, glow, now)
        for name, cycle in self._pulsing.items() if has_moved_on else ():
            self._paint(name, cycle.at(now))
        return self._frame.copy() if self._levels <= self._spare else self._limited()

    def _begin(self, name: str, glow: Light, now: int) -> None:
        cycle = self._pulsing[name] = self._cycle_of(glow)
        self._paint(name, cycle.at(now))
        if cycle.style.low == cycle.style.high:
            del self._pulsing[name]

    def _paint(self, name: str, pixel: Pixel) -> None:
        for place in self._places.get(name, ()):
            self._levels += sum(pixel) - sum(self._frame[place])
            self._frame[place] = pixel

    def _limited(self) -> list[Pixel]:
        hues = {
            place: self._cycle_of(glow).hue
            for name, glow in self._scene.items()
            for place in self._places.get(name, ())
        }
        # Each lit pixel keeps its lowest step, and may be rounded up: that is set aside first.
        kept = sum(sum(hue[0]) + 1 for hue in hues.values())
        scale, frame = max(self._spare - kept, 0) / self._levels, self._frame.copy()
        for place, hue in hues.items():
            frame[place] = hue[int(max(frame[place]) * scale)]
        if (levels := sum(map(sum, frame))) > self._spare:  # The colours must give way too.
            scale = self._spare / levels
            return [(int(r * scale), int(g * scale), int(b * scale)) for r, g, b in frame]
        return frame


class _WireBytes(dict[Pixel, bytes]):
    """Each pixel in one order of colours. A board shows a few thousand pixels, again and again."""

    def __init__(self, order: str) -> None:
        self._order = order

    def __missing__(self, pixel: Pixel) -> bytes:
        levels = dict(zip("RGB", pixel, strict=True))
        self[pixel] = bytes(levels.get(name, 0) for name in self._order)
        return self[pixel]


_wire_bytes: Final = lru_cache(maxsize=1)(_WireBytes)


def wire_levels(frame: Sequence[Pixel], order: str) -> bytearray:
    """A frame's bytes for a strip with this order of colours. A white channel stays dark."""
    return bytearray().join(map(_wire_bytes(order).__getitem__, frame))


def lit_pixels(lights: Sequence[str], frame: Iterable[Pixel]) -> dict[str, Pixel]:
    """The holes and pips that are not black."""
    named = zip(lights, frame, strict=True)
    return {name: pixel for name, pixel in named if any(pixel) and name != UNUSED}


def spare_levels(look: Look, pixels: int) -> float:
    """What the levels of a frame may add up to, within the budget."""
    return max(look.budget_ma - IDLE_MA * pixels, 0) * _WHITE_LEVELS / look.pixel_ma


def level_within_budget(look: Look, pixels: int, channels: int, wanted: int) -> int:
    """The level, up to `wanted`, at which so many channels of a strip may be lit."""
    return max(1, min(wanted, int(spare_levels(look, pixels) / max(channels, 1))))


def current_ma(frame: Sequence[Pixel], pixel_ma: int = WS2812B_MA) -> float:
    return IDLE_MA * len(frame) + sum(map(sum, frame)) * pixel_ma / _WHITE_LEVELS


def for_screen(pixel: Sequence[int], look: Look) -> list[int]:
    """A pixel as the eye sees it, with gamma and brightness undone."""
    return [round(255 * min(c / 255 / look.brightness, 1) ** (1 / look.gamma)) for c in pixel]

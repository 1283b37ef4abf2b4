"""The listener that lights the board: when to draw a frame, and how brightly."""

from collections.abc import Callable, Sequence
from typing import Final

from troubleboard.config.times import NEVER
from troubleboard.layout.geometry import PIPS
from troubleboard.lights.frame import BLACK, Painter, Pixel
from troubleboard.lights.roles import Lights, assign_roles
from troubleboard.lights.scene import changes_at, compose
from troubleboard.lights.styles import DIMMED, LightTheme
from troubleboard.table.listener import Listener
from troubleboard.table.view import View

FRAME_MS: Final = 50

# A strip that lost power, or caught noise, is right again within this time.
_RESEND_MS: Final = 1000


class LightsListener(Listener):
    """Draws frames. It is in the loop's thread, as the lights share a bus with the sensors."""

    only_draws = True

    def __init__(
        self,
        show: Callable[[Sequence[Pixel]], None],
        lights: tuple[str, ...],
        theme_named: Callable[[str], LightTheme],
    ) -> None:
        self._show, self._theme_named = show, theme_named
        self.rewire(lights)

    def rewire(self, lights: tuple[str, ...]) -> None:
        """Start afresh, on a strip with these names."""
        self.frame: list[Pixel] = [BLACK] * len(lights)
        self.names = lights
        self._has_pips = set(PIPS) <= set(lights)
        self._view: View | None = None
        self._scene: Lights = {}
        self._scene_changes_at = NEVER
        self._painter: Painter | None = None
        self._rhythm_at = self._sent_at = NEVER

    def see(self, view: View, now: int) -> int:
        """Draw at once for a new view, and otherwise as often as the rhythms need."""
        # While the button is held the pips fill, which is drawn at every scan.
        is_held = view.held_since is not None
        is_urgent = view is not self._view or is_held
        # An urgent frame reuses the last one's moment of the rhythms, whose pixels are ready.
        # The rhythms then move on one scan later.
        is_due = now >= self._rhythm_at + FRAME_MS + (1 if is_urgent else 0)
        if is_urgent or is_due:
            self._draw(view, is_urgent, is_due, now)
        return now + 1 if is_held else max(self._rhythm_at + FRAME_MS, now + 1)

    def _draw(self, view: View, is_urgent: bool, is_due: bool, now: int) -> None:
        look, dimmed = view.settings.lights, DIMMED if now >= view.dims_at else 1
        painter = self._painter
        if not painter or painter.look is not look or painter.dimmed != dimmed:
            painter = Painter(self.names, look, self._theme_named(look.theme), dimmed)
            self._painter, is_due = painter, True
        if is_due:
            self._rhythm_at = now
        if view is not self._view:
            self._view, self._scene_changes_at = view, NEVER
        must_resend = now >= self._sent_at + _RESEND_MS
        is_new_scene = self._scene_changes_at <= now < view.sleeps_at
        if now >= view.sleeps_at:
            if not must_resend and not any(map(any, self.frame)):
                return
            self._scene = {}
        elif is_new_scene:
            self._scene = compose(view, assign_roles(view), painter.styles, self._has_pips, now)
        frame = painter.draw(self._scene, self._rhythm_at)
        if is_urgent or must_resend or frame != self.frame:
            self.frame, self._sent_at = frame, now
            self._show(frame)
        if is_new_scene:  # The frame does not wait for this.
            self._scene_changes_at = changes_at(view, painter.styles, now)

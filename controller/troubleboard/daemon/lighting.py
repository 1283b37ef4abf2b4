"""When to draw a frame, and how brightly."""

from typing import Final

from troubleboard.boards.board import Board
from troubleboard.config.look import Look
from troubleboard.config.settings import Config
from troubleboard.layout.geometry import PIPS
from troubleboard.lights.frame import Painter, Pixel
from troubleboard.lights.roles import Lights, assign_roles
from troubleboard.lights.scene import Scene, compose, is_final
from troubleboard.lights.styles import DIMMED
from troubleboard.referee.senses import NEVER
from troubleboard.referee.view import View
from troubleboard.rules import Move

FRAME_MS: Final = 50

# A strip that lost power, or caught noise, is right again within this time.
_RESEND_MS: Final = 1000


class Lighting:
    def __init__(self, board: Board, lights: tuple[str, ...]) -> None:
        self.roles: Lights = {}
        self.frame: list[Pixel] = []
        self._board = board
        self._lights = lights
        self._has_pips = set(PIPS) <= set(lights)
        self._view: View | None = None
        self._scene: Scene = {}
        self._is_scene_final = False
        self._best: Move | None = None
        self._painter = Painter(lights, Look())
        self._drawn_at = self._sent_at = NEVER

    def needs_drawing(self, view: View, now: int) -> bool:
        return view is not self._view or now >= self._drawn_at + FRAME_MS

    def update(self, view: View, config: Config, best: Move | None, idle: int, now: int) -> None:
        """Draw at once for a new view, and otherwise as often as the rhythms need."""
        is_new = view is not self._view or best != self._best
        # News goes out first, in the last frame's pixels; the rhythms catch up a step later.
        is_due = now >= self._drawn_at + FRAME_MS + (1 if is_new else 0)
        if not is_new and not is_due:
            return
        times = config.times
        dimmed = DIMMED if 0 < times.dim <= idle else 1
        if self._painter.look is not config.lights or self._painter.dimmed != dimmed:
            self._painter, is_due = Painter(self._lights, config.lights, dimmed), True
        if is_due:
            self._drawn_at = now
        if is_new:
            self._view, self._best = view, best
            # Without its hints nobody could make a computer's move.
            hints = config.lights.hints != "none" or bool(view.game and view.game.is_computers_turn)
            self.roles = assign_roles(view, hints, best)
        if 0 < times.sleep <= idle:
            self._is_scene_final = False
            if now < self._sent_at + _RESEND_MS and not any(map(any, self.frame)):
                return
            scene = {}
        else:
            if is_new or not self._is_scene_final:
                self._scene = compose(view, self.roles, times, self._has_pips, now)
                self._is_scene_final = is_final(view, times, now)
            scene = self._scene
        frame = self._painter.draw(scene, self._drawn_at)
        if is_new or frame != self.frame or now >= self._sent_at + _RESEND_MS:
            self.frame, self._sent_at = frame, now
            self._board.show(frame)

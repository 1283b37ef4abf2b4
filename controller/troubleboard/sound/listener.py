"""The listener that plays effects and speaks. At volume 0 it loads nothing and does nothing."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from troubleboard.config.times import FOREVER
from troubleboard.sound.output import SILENCE, Heard, Output
from troubleboard.table.listener import Listener
from troubleboard.table.view import View

if TYPE_CHECKING:
    from troubleboard.sound.narrator import Narrator


class SoundListener(Listener):
    """`output` is called when sound is first wanted. With none, only a page can play it."""

    def __init__(self, output: Callable[[], Output | None] = lambda: None) -> None:
        self.narrator: Narrator | None = None
        self._output = cache(output)

    @property
    def heard(self) -> Heard:
        return self.narrator.heard if self.narrator else SILENCE

    def see(self, view: View, now: int) -> int:
        if not view.settings.sound.volume:
            self.stop()
            return FOREVER
        if self.narrator is None:
            from troubleboard.sound.narrator import Narrator

            self.narrator = Narrator(self._output())
        return self.narrator.see(view, now)

    def stop(self) -> None:
        if self.narrator:
            self.narrator.hush()
            self.narrator = None

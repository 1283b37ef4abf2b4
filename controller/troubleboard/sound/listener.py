"""The listener that plays effects and speaks. While it is muted it loads and does nothing."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from troubleboard.config.settings import SpeakerSettings
from troubleboard.config.times import FOREVER
from troubleboard.sound.output import SILENCE, Heard, Output
from troubleboard.table.listener import Listener
from troubleboard.table.view import View

if TYPE_CHECKING:
    from troubleboard.sound.narrator import Narrator


class SoundListener(Listener):
    """`output` is called when sound is first wanted. With none, only a page can play it."""

    def __init__(self, speaker: SpeakerSettings, output: Callable[[], Output | None]) -> None:
        self.narrator: Narrator | None = None
        self._speaker, self._output = speaker, cache(output)

    @property
    def heard(self) -> Heard:
        return self.narrator.heard if self.narrator else SILENCE

    def see(self, view: View, now: int) -> int:
        if not view.volume:
            self.stop()
            return FOREVER
        if self.narrator is None:
            from troubleboard.sound.narrator import Narrator

            self.narrator = Narrator(self._output(), self._speaker)
        return self.narrator.see(view, now)

    def stop(self) -> None:
        if self.narrator:
            self.narrator.hush()
            self.narrator = None

    def let_go(self) -> None:
        """Stop, and ask for another output when sound is next wanted."""
        self.stop()
        self._output.cache_clear()

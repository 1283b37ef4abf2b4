"""The state that a guest gets: the game, with words and sounds of their own, and nothing else.

It has no lights, and so changes only with the game. That keeps it small enough for mobile data.
"""

from typing import Final, cast

from msgspec.structs import replace

from troubleboard.api.state import GameState, PromptState, State, describe
from troubleboard.config.settings import Language, SoundSettings, SpeakerSettings
from troubleboard.config.times import NEVER
from troubleboard.prompts.afar import prompts_for_guest
from troubleboard.rules import Colour
from troubleboard.sound.narrator import Narrator
from troubleboard.sound.output import Cue
from troubleboard.table.view import View

_NO_ENGINE: Final = SpeakerSettings()


class GuestState(GameState):
    seat: Colour
    may_play: bool  # a pop or a choice is this guest's to make, and would be taken now
    may_cheer: bool
    paints: list[Colour]  # the colour in which each seat is painted
    palette: str
    prompts: list[PromptState]
    cues: list[Cue]


class GuestNarrator:
    """Tells one guest of the game in one language, whether or not the board's own voice is on."""

    def __init__(self, colour: Colour, language: Language) -> None:
        self._colour, self._sound = colour, SoundSettings(language=language)
        self._narrator = Narrator(None, _NO_ENGINE, lambda view: prompts_for_guest(view, colour))
        self._view: View | None = None
        self._due = NEVER

    def state(self, view: View, now: int) -> GuestState:
        if view is not self._view:
            self._view, self._due = view, NEVER
            self._as_heard = replace(view, settings=replace(view.settings, sound=self._sound))
        if now >= self._due:
            self._due = min(self._narrator.see(self._as_heard, now), max(view.sleeps_at, now + 1))
            self._state = self._described(view, is_asleep=now >= view.sleeps_at)
        return self._state

    def _described(self, view: View, is_asleep: bool) -> GuestState:
        game, colour, look = view.game, self._colour, view.settings.lights
        is_theirs = game is not None and game.is_guests_turn and game.turn == colour
        is_owed = game and (game.phase in ("rolloff", "pop") or len(game.moves) > 1)
        prompts = prompts_for_guest(view, colour, is_asleep)
        return GuestState(
            **_the_game_in(describe(view, {})),
            seat=colour,
            may_play=bool(is_theirs and is_owed and view.is_ready_for_guest and not is_asleep),
            may_cheer=not is_asleep and not view.guests.has_just_cheered(colour),
            paints=list(look.colours),
            palette=look.palette,
            prompts=[PromptState(key=key, values=values) for key, values, *_ in prompts],
            cues=list(self._narrator.heard.cues),
        )


def _the_game_in(state: State) -> GameState:
    game = cast(GameState, {k: v for k, v in state.items() if k in GameState.__required_keys__})
    # The seats that are not playing have names too.
    game["names"] = {c: name for c, name in game["names"].items() if c in game["pegs"]}
    return game

"""Where a script is acted: a pair of hands at a rig.

A line is a generator of the milliseconds that must pass between its parts, so that the same code
runs on a virtual clock and in real time.
"""

import logging
import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import Final

from msgspec.structs import replace

from troubleboard.api.state import SimState, swapped_holes
from troubleboard.boards.board import BoardError
from troubleboard.config.file import within_the_fuse
from troubleboard.config.keys import Setting, own_players_in, value_of, with_settings
from troubleboard.config.settings import SettingError, TableSettings
from troubleboard.config.times import NEVER
from troubleboard.daemon.recorder import Recording
from troubleboard.errors import quoted
from troubleboard.rules import COLOURS, Colour, HouseRules, Position
from troubleboard.rules.sides import check_colours
from troubleboard.sim.emulated import SENSOR_PERIOD_MS
from troubleboard.sim.emulated.pins import check_board
from troubleboard.sim.script.expect import Expectation, check
from troubleboard.sim.script.parsing import Line, on_line
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.rig import Rig
from troubleboard.table import commands
from troubleboard.table.memory import in_force
from troubleboard.table.notices import CommandRefused, Notice, Request
from troubleboard.table.table import Command

POP_MS: Final = 80
FIRST_PACE_MS: Final = 150

# A finger cannot be back on the button sooner; without this two pops would be one press.
_BETWEEN_PRESSES_MS: Final = 40
_LISTENS_MS: Final = 15_000
_GLANCE_MS: Final = 50

_Waits = Iterator[int]
_log = logging.getLogger(__name__)


class Stage(Rig):
    on_show: Callable[[dict[str, object]], None] | None = None
    _pace = FIRST_PACE_MS
    _caption = ""
    _in_light: Collection[Colour] = ()
    _pressed_at = _released_at = NEVER

    def sim_state(self) -> SimState:
        return SimState(
            pegs=dict(self.pegs.on_board),
            hand=[colour for colour, _ in self.pegs.hand],
            sensors=dict(self.failing_sensors),
            plugged=self.board.cable.plugged,
            powered=self.is_powered,
            caption=self._caption,
        )

    def perform(self, line: Line) -> _Waits:
        """Act a line. Raises AssertionError for a failed check, and otherwise ScriptError."""
        try:
            with on_line(line.number):
                yield from getattr(self, f"do_{line.verb}")(*line.arguments) or ()
        except AssertionError as error:
            raise AssertionError(f"line {line.number}: {error}") from None
        except _PointlessError as error:
            _log.warning("line %d does nothing: %s", line.number, error)
            yield self._pace

    def _submit(self, command: Command) -> list[Notice | Request]:
        if not self.is_powered:
            raise _PointlessError("the power is off")
        if self.is_playing_back:
            raise _PointlessError("a recording is being played")
        return self.daemon.submit(command)

    @property
    def settings(self) -> TableSettings:
        """The settings in force, with whatever was typed or chosen on the page."""
        table = self.daemon.table
        return in_force(self.host.config.for_the_table, table.preferences, table.typed)

    # The verbs. Those that are not generators take no time.

    def do_caption(self, text: str) -> None:
        self._caption = text

    def do_rules(self, rules: HouseRules) -> None:
        self.do_set(tuple(Setting("rules", *option) for option in rules._asdict().items()))

    def do_set(self, settings: tuple[Setting, ...]) -> None:
        config = within_the_fuse(with_settings(self.host.config, settings))
        try:
            check_board(config.board)
        except BoardError as error:
            raise SettingError(error.cause, error.remedy) from None
        self.host.own_players.admit(own_players_in(settings))
        self.host.config = config
        if self.is_powered:
            self._submit(commands.Configure(config.for_the_table))
            # This overrides what the page chose earlier. It is recorded, so it gets no password.
            held = (replace(s, value=value_of(config, s.key)) for s in settings)
            self._submit(commands.Prefer(tuple(s for s in held if s.is_for_the_table)))

    def do_position(self, position: Position) -> _Waits:
        check_colours(position.colours, self.settings.rules)
        lit = self._in_light if self.host.config.has_sensors else COLOURS
        in_light = tuple(colour for colour in position.colours if colour in lit)
        self.start_afresh(Pegs.standing(position, in_light))
        self._submit(commands.StartFrom(str(position), in_light))
        self._pace = FIRST_PACE_MS
        yield self.settings.times.settle + SENSOR_PERIOD_MS

    def do_light(self, colours: Collection[Colour]) -> None:
        self._in_light = colours

    def do_setup(self, colours: Collection[Colour]) -> _Waits:
        """Fill these Homes, or with no sensors seat these colours."""
        if self.host.config.has_sensors:
            self.start_afresh(Pegs.standing(Position.start(colours, self.settings.rules.pegs)))
        else:
            self.start_afresh(Pegs())
            self._submit(
                commands.Prefer(tuple(Setting("people", c, c in colours) for c in COLOURS))
            )
        yield SENSOR_PERIOD_MS

    def do_choose(self, source: str) -> _Waits:
        if any(isinstance(told, CommandRefused) for told in self._submit(commands.Choose(source))):
            raise _PointlessError(f"no person in light can move from {source}")
        yield self._pace

    def do_recording(self, recording: Recording) -> _Waits:
        return self.play_back(recording)

    def do_lift(self, hole: str) -> _Waits:
        if not self.pegs.lift(hole):
            raise _PointlessError(f"{hole} holds no peg")
        self.board.set_peg(hole, False)
        yield self._pace

    def do_place(self, hole: str, colour: Colour | None = None) -> _Waits:
        if not self.pegs.place(hole, colour):
            raise _PointlessError(f"{hole} already holds a peg")
        self.board.set_peg(hole, True)
        yield self._pace

    def do_pop(self, die: int | None = None) -> _Waits:
        return self.do_hold(POP_MS, die)

    def do_hold(self, time: int, die: int | None = None) -> _Waits:
        yield self._released_at + _BETWEEN_PRESSES_MS - self.now
        self.do_press()
        yield time
        yield from self.do_release(die)

    def do_press(self) -> None:
        self._pressed_at = self.now
        self.board.press()

    def do_release(self, die: int | None = None) -> _Waits:
        if self.host.real_time:
            # A click, or a key, can be quicker than any real dome.
            yield self._pressed_at + POP_MS - self.now
        self.dice.loaded, self._released_at = die, self.now
        self.board.release()
        yield self._pace

    def do_die(self, die: int) -> None:
        self.dice.loaded = die

    def do_pace(self, time: int) -> None:
        self._pace = time

    def do_wait(self, time: int) -> _Waits:
        yield time

    def do_stick(self, part: str, full: bool) -> _Waits:
        self.failing_sensors[part] = "full" if full else "empty"
        self.board.stick(part, full)
        yield self._pace

    def do_chatter(self, part: str) -> _Waits:
        self.failing_sensors[part] = "chatter"
        self.board.chatter(part)
        yield self._pace

    def do_heal(self, part: str) -> _Waits:
        self.failing_sensors.pop(part, None)
        self.board.heal(part)
        yield self._pace

    def do_unplug(self) -> _Waits:
        self.board.unplug()
        yield self._pace

    def do_replug(self) -> _Waits:
        self.board.replug()
        yield self._pace

    def do_powercut(self) -> None:
        self.power_off(finish=False)

    def do_poweron(self) -> _Waits:
        if self.is_powered:
            raise _PointlessError("the power is on")
        self.power_on(self.daemon.table.view.alarms)
        yield self._pace

    def do_undo(self) -> _Waits:
        self._submit(commands.Undo())
        yield self._pace

    def do_takeback(self) -> _Waits:
        self._submit(commands.Takeback())
        yield self._pace

    def do_abandon(self) -> None:
        self._submit(commands.Abandon())

    def do_trust(self, name: str) -> None:
        self._submit(commands.Trust(name))

    def do_ignore(self, hole: str) -> None:
        self._submit(commands.Ignore(hole))

    def do_show(self) -> None:
        if self.on_show:
            swapped = swapped_holes(self.pegs.on_board, self.daemon.table.view)
            self.on_show({**self.state(), "sim": {"swapped": swapped}})

    def do_expect(self, expectation: Expectation) -> None:
        check(expectation, self.state())

    def do_hear(self, words: str) -> _Waits:
        """Listen to the end of a sentence that has these words, or whose plainest wording has."""
        others: list[str] = []
        gives_up_at = self.now + _LISTENS_MS
        while True:
            narrator = self.host.sound.narrator
            if narrator and narrator.speeches:
                speech = narrator.speeches.popleft()
                others.append(speech.utterance.text)
                if any(_folded(words) in _folded(text) for text in (others[-1], speech.plainest)):
                    break
            elif self.now < gives_up_at:
                yield _GLANCE_MS
            else:
                instead = " ".join(others[-3:]) or "nothing"
                raise AssertionError(f"expected to hear {quoted(words, 150)}, but heard: {instead}")
        while (narrator := self.host.sound.narrator) and narrator.speech and not narrator.speeches:
            yield _GLANCE_MS


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


class _PointlessError(Exception):
    """A line that is well formed, but cannot have any effect."""

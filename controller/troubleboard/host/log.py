"""The listener that logs each event, refused pop and fault."""

import logging
from typing import Final

from troubleboard.boards.sensors.kinds import explain_bad_scan
from troubleboard.config.settings import NO_SENSORS, Config
from troubleboard.config.wiring import lacking
from troubleboard.game.words import in_words
from troubleboard.referee.pops import PopRefusal
from troubleboard.table.listener import Listener
from troubleboard.table.notices import (
    ChoiceTaken,
    FaultAppeared,
    FaultCleared,
    GuestHeard,
    Happened,
    Notice,
    PopRefused,
    Request,
)
from troubleboard.table.view import View

_REFUSALS: Final = {
    PopRefusal.WRONG_BOARD: "the pegs do not stand as the game allows",
    PopRefusal.MOVE_OWED: "a move is owed",
    PopRefusal.MOVE_UNFINISHED: "the move under way was not finished in time",
    PopRefusal.TOO_SOON: "the die has only just been rolled",
    PopRefusal.CELEBRATING: "a win is being celebrated",
    PopRefusal.GAME_OVER: "the game is over",
    PopRefusal.HOLD_BEGAN: "a hold began while it waited",
    PopRefusal.ASLEEP: "it only woke the board",
    PopRefusal.BUTTON: "the button is faulty",
    PopRefusal.LINK: "the sensors do not answer",
    PopRefusal.PARTNER_LACKING: "partners needs all four colours; fill every Home, or turn it off",
}

_log = logging.getLogger(__name__)


class LogListener(Listener):
    hears = (Notice,)
    may_wait = True

    def hear(self, notice: Notice | Request, view: View) -> None:
        match notice:
            case Happened(event, game):
                _log.info("%s", in_words(event, game))
            case PopRefused(reason):
                # No fix shows what is wrong with a setting, so that has to be said.
                level = logging.WARNING if reason is PopRefusal.PARTNER_LACKING else logging.INFO
                _log.log(level, "pop refused: %s", _REFUSALS[reason])
            case ChoiceTaken(choice):
                _log.info("chosen at the board: %s", choice)
            case GuestHeard(colour, kind):
                _log.info("%s's guest: %s", colour, kind)
            case FaultAppeared(fault):
                _log.warning("fault: %s", fault)
            case FaultCleared(fault):
                _log.info("fault cleared: %s", fault)


def log_bad_scan(config: Config, scan: bytes) -> None:
    """Say why a scan is not believed. A board that gives none at all logs its own reason."""
    _log.warning("The sensors do not answer, and %s: %s", *explain_bad_scan(scan, config))


def log_missing_sensors(config: Config) -> None:
    """Say why a board that has some sensors plays in light. It may be a slip in its table."""
    if not config.has_sensors and config.board.sensor_kind != NO_SENSORS:
        _log.warning(
            "The game is played in light until all 60 holes have sensors, and the wiring has "
            "none for %s: add them with `trouble calibrate`, or to wiring.sensors",
            lacking(config.sensed_holes),
        )

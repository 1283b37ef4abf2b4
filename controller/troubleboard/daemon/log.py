"""The listener that logs each event, refused pop and fault."""

import logging

from troubleboard.daemon.delivery import Listener
from troubleboard.game.words import in_words
from troubleboard.table.notices import (
    FaultAppeared,
    FaultCleared,
    Happened,
    Notice,
    PopRefused,
    Request,
)
from troubleboard.table.view import View

_log = logging.getLogger(__name__)


class LogListener(Listener):
    def hear(self, notice: Notice | Request, view: View) -> None:
        match notice:
            case Happened(event, game):
                _log.info("%s", in_words(event, game))
            case PopRefused():
                _log.info("pop refused: the pegs do not stand as the game allows")
            case FaultAppeared(fault):
                _log.warning("fault: %s", fault)
            case FaultCleared(fault):
                _log.info("fault cleared: %s", fault)

"""The listener that logs why the sensors do not answer, in the doctor's words."""

import logging

from troubleboard.daemon.delivery import Listener
from troubleboard.daemon.scanner import Scanner
from troubleboard.layout.chain import explain_bad_scan
from troubleboard.layout.wiring import Wiring
from troubleboard.referee.faults import Outage
from troubleboard.table.notices import FaultAppeared, Notice, Request
from troubleboard.table.view import View

_log = logging.getLogger(__name__)


class LinkAdviceListener(Listener):
    """A board that gives no scan at all has logged its own reason."""

    hears = (FaultAppeared,)

    def __init__(self, scanner: Scanner, wiring: Wiring) -> None:
        self._scanner, self._wiring = scanner, wiring

    def hear(self, notice: Notice | Request, view: View) -> None:
        is_link = isinstance(notice, FaultAppeared) and notice.fault is Outage.LINK
        if is_link and (chain := self._scanner.chain_at_link_loss):
            cause, remedy = explain_bad_scan(chain, self._wiring)
            _log.warning("The sensors do not answer, and %s: %s", cause, remedy)

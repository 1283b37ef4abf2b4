"""Noticing that the board is another revision than the one whose wiring is in use."""

import logging
from collections.abc import Callable

from troubleboard.boards.board import BoardError
from troubleboard.config.settings import Config
from troubleboard.config.wiring import explain_other_wiring
from troubleboard.layout.signatures import SignatureRun
from troubleboard.layout.wiring import NAMED_WIRINGS, Wiring

# Makes the lights follow a wiring. Raises BoardError.
Rewire = Callable[[Wiring], None]

_log = logging.getLogger(__name__)


class Recogniser:
    """It is shown only the scans that `wiring` turns down, so a board that fits pays nothing.

    It only advises if the owner has chosen the wiring, or if there is no `rewire`.
    """

    def __init__(self, config: Config, rewire: Rewire | None) -> None:
        self.wiring = config.wiring
        self.has_advised = False  # since the last good scan
        self._is_chain = config.board.is_chain
        self._rewire = rewire if config.is_wiring_assumed else None
        self._run = SignatureRun()
        self._good_scan_at: int | None = None

    @property
    def is_undecided(self) -> bool:
        return self._run.is_undecided

    @property
    def sees_another_board(self) -> bool:
        return self._run.is_steady

    def see_bad_scan(self, chain: bytes | None, good_scan_at: int) -> None:
        """It may change `wiring`. `good_scan_at` shows whether a good scan has broken the run."""
        if good_scan_at != self._good_scan_at:
            self._good_scan_at, self._run, self.has_advised = good_scan_at, SignatureRun(), False
        if not (self._is_chain and (name := self._run.add(chain))):
            return
        if self._rewire:
            self._switch_to(name, self._rewire)
        else:
            self._advise(*explain_other_wiring(name))

    def _switch_to(self, name: str, rewire: Rewire) -> None:
        wiring = NAMED_WIRINGS[name]
        try:
            rewire(wiring)
        except BoardError as error:
            self._advise(f"the board is a {name}, but {error.cause}", error.remedy)
        else:
            self.wiring = wiring
            _log.info("The board is a %s, with %d pixels", name, len(wiring.lights))

    def _advise(self, cause: str, remedy: str) -> None:
        if not self.has_advised:
            self.has_advised = True
            _log.warning("The sensors are not believed, since %s: %s", cause, remedy)

import pytest

from troubleboard.boards.board import Scan
from troubleboard.config.settings import Config
from troubleboard.host.host import Host
from troubleboard.sim.script.rig import Dice
from troubleboard.store.store import Store


class StuckBoard:
    link_cause = "cable"

    def __init__(self, chain):
        self.scan, self.show = lambda now: Scan(chain), lambda pixels: None


@pytest.mark.parametrize(
    ("chain", "advice"),
    [
        (bytes(9), ["every input reads low: check the cable, the board's 3.3 V"]),
        (b"\xff" * 9, ["every input reads high: check ground"]),
        (b"\xfe" * 9, ["first at register 4 D0: if the board is hand-wired"]),
        (None, []),
    ],
)
def test_a_lost_link_is_logged_once_with_its_cause_and_remedy(caplog, chain, advice):
    daemon = Host(Config()).start(StuckBoard(chain), Store(None), Dice(0), 0)
    for now in range(0, 3000, 10):
        daemon.step(now)
    *rest, fault = caplog.messages
    assert fault == "fault: link"
    assert all(words in line for words, line in zip(advice, rest, strict=True))

"""A board with no sensors, or only some, gives the game its button and lights, and no peg."""

from contextlib import closing

import pytest

from troubleboard.config.file import with_toml
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.host.host import Host
from troubleboard.layout.wiring import REFERENCE
from troubleboard.rules import HOLES
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.rig import Rig
from troubleboard.store.store import Store

NONE = BoardSettings(sensor_kind="none")


def part_built(holes, board=""):
    text = f"[board]\n{board}\n[wiring]\nname = 'rev1'\nsensors = '{' '.join(holes)} 0 1'"
    return with_toml(Config(), text.encode())


def test_only_sixty_sensors_follow_real_pegs():
    assert Config().has_sensors
    assert part_built(HOLES).has_sensors
    assert not part_built(HOLES[1:]).has_sensors
    assert not Config(board=NONE).has_sensors


def test_with_no_sensors_a_scan_is_good_and_empty_whatever_the_wiring_says():
    chips = EmulatedBoard(lambda: 0, REFERENCE, NONE)
    chips.stand(HOLES[:4])
    with closing(chips.open()) as board:
        assert board.scan(0).chain == b""


@pytest.mark.parametrize(
    "config",
    [Config(board=NONE), part_built(HOLES[:8]), part_built(HOLES[:8], "sensor_kind = 'mcp23017'")],
    ids=["none", "eight on a chain", "eight on an MCP23017"],
)
def test_no_peg_is_read_and_no_sensor_can_fail(config):
    with closing(Rig(Host(config), lambda: Store(None), Pegs())) as rig:
        rig.board.set_peg(HOLES[0], True)
        rig.board.chatter(HOLES[1])
        for now in range(0, 6000, 10):
            if now == 4000:
                assert not rig.daemon.table.view.full
                rig.board.unplug()
            rig.step(now)
        assert rig.state()["faults"] == []


def test_the_log_names_the_hole_that_a_table_leaves_out(caplog):
    Host(part_built(hole for hole in HOLES if hole != "T6")).close()
    [line] = caplog.messages
    assert "played in light" in line
    assert "has none for T6:" in line


def test_a_board_that_is_meant_to_have_no_sensors_gets_no_warning(caplog):
    Host(Config(board=NONE)).close()
    assert caplog.messages == []

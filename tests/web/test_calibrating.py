"""The lights of a running board are calibrated through its routes."""

import errno
from dataclasses import replace

import pytest

from support.browser_table import ServedTable
from support.fake_running_board import STRING, RunningBoard
from support.pico_bench import pico_bench
from troubleboard.config.calibration import FILE_NAME, calibrated_wiring, encoded
from troubleboard.config.settings import Config
from troubleboard.config.wiring import with_board_named
from troubleboard.host.light_calibration import PATIENCE_MS
from troubleboard.host.runner import Runner
from troubleboard.layout.wiring import REFERENCE, Wiring
from troubleboard.rules.holes import HOME_HOLES
from troubleboard.store.store import Store
from troubleboard.table.commands import StartFrom

PEGS = {"T5", *HOME_HOLES["red"][1:], *HOME_HOLES["blue"]}


@pytest.fixture
def board(tmp_path):
    with RunningBoard(tmp_path) as board:
        yield board


def calibrate(board, action, **body):
    answer = board.post(f"calibration/{action}", body)
    assert answer.status == 200, answer.text


def name_what_is_lit(board, count):
    for _ in range(count):
        [pixel] = board.lit()
        calibrate(board, "name", name=STRING[pixel].lower())


def start_a_game(board):
    board.chips.stand(PEGS)
    board.wait(100)
    board.runner.daemon.submit(StartFrom("red=T5,H,H,H blue=H,H,H,H turn=red"))
    board.wait(500)


def refusal(answer):
    assert answer.status == 409
    return answer.headers["Trouble-Refusal"]


def test_the_order_is_saved_and_used_at_once_and_the_sensors_are_kept(board):
    start_a_game(board)
    calibrate(board, "start")
    name_what_is_lit(board, 8)
    calibrate(board, "name", name="T9")
    calibrate(board, "back")
    name_what_is_lit(board, 11)
    calibrate(board, "save")
    assert calibrated_wiring(board.folder) == replace(REFERENCE, lights=STRING[:17])
    board.wait(100)
    assert set(board.chips.lights()) == set(board.state()["pixels"]) >= {"RH2", "RH3", "RH4"}


def test_a_later_calibration_carries_on_and_keeps_a_part_built_boards_sensors(tmp_path):
    saved = Wiring(("T1", "T2"), STRING[:5], full_level=1)
    (tmp_path / FILE_NAME).write_bytes(encoded(saved))
    with RunningBoard(tmp_path, saved, sensor_kind="none") as board:
        calibrate(board, "start", carry_on=True)
        name_what_is_lit(board, 4)
        calibrate(board, "save")
    assert calibrated_wiring(tmp_path) == replace(saved, lights=STRING[:9])


def test_a_board_with_no_sensors_is_not_saved_as_having_the_circuit_boards(tmp_path):
    with RunningBoard(tmp_path, sensor_kind="none") as board:
        calibrate(board, "start")
        name_what_is_lit(board, 3)
        calibrate(board, "save")
    assert calibrated_wiring(tmp_path).sensors == ()


def test_neither_hands_nor_computers_change_the_game_meanwhile(tmp_path):
    with RunningBoard(tmp_path, **{"computers.red": "easy"}) as board:
        start_a_game(board)
        before = board.state()
        calibrate(board, "start")
        board.pop()
        board.chips.stand([])
        board.wait(8000)
        assert board.lit() == [0]
        board.chips.stand(PEGS)
        for field in ("events", "full", "lift", "place", "alarms", "faults"):
            assert board.state()[field] == before[field]
        calibrate(board, "stop")
        board.wait(1000)
        assert board.state()["events"] > before["events"]
    assert not (tmp_path / FILE_NAME).exists()


def test_it_ends_when_the_browser_goes_and_can_be_carried_on(board):
    calibrate(board, "start")
    name_what_is_lit(board, 4)
    board.wait(PATIENCE_MS - 100)
    calibrate(board, "wait")
    board.wait(PATIENCE_MS - 100)
    assert board.get("calibration")["pixel"] == 4
    board.wait(200)
    assert board.get("calibration")["pixel"] is None
    assert board.lit() not in ([], [4])
    assert refusal(board.post("calibration/name", {"name": "T1"})) == "not_calibrating"
    calibrate(board, "start", carry_on=True)
    assert board.lit() == [4]


def test_bad_answers_and_a_failed_save_lose_nothing(board, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    calibrate(board, "start")
    calibrate(board, "name", name="-")
    assert refusal(board.post("calibration/save")) == "nothing_named"
    assert board.post("calibration/name", {"name": "T28"}).status == 400
    calibrate(board, "name", name="P4")
    monkeypatch.setattr("os.fsync", fail)
    assert board.post("calibration/save").status == 503
    assert board.get("calibration")["lights"] == ["-", "P4"]


def test_a_calibration_that_would_be_wasted_is_not_begun(tmp_path):
    with RunningBoard(tmp_path, with_board_named(Config(), "rev2").wiring) as board:
        assert refusal(board.post("calibration/start")) == "lights_are_configured"
    with ServedTable(simulator=True) as simulator:
        assert refusal(simulator.post("calibration/start")) == "simulator"


@pytest.mark.posix
def test_a_pico_is_lent_and_taken_back_with_no_fault(tmp_path):
    with pico_bench(tmp_path) as bench:
        config = Config(board=bench.pico.settings)
        runner = Runner(lambda: (bench.board, Store(None), config), lambda: bench.now)

        def run_for(duration):
            for _ in range(duration // 10):
                bench.advance(10)
                runner.step(bench.now)
                assert not runner.daemon.table.view.faults

        run_for(50)
        runner.backstage.calibration.start(carry_on=False)
        run_for(100)
        assert list(bench.chips.lights()) == ["P1"]
        runner.backstage.calibration.adopt(("-", "P4"))
        run_for(200)
        assert list(bench.chips.lights()) == ["P2"]  # The waiting die's middle pip is there now.
        runner.close()

"""A maker calibrates the lights in the Service view."""

from playwright.sync_api import expect

from support.browser import PHONE, BoardPage
from support.fake_running_board import RunningBoard
from troubleboard.config.calibration import calibrated_wiring


def test_pixels_are_named_on_the_drawing_and_leaving_the_view_loses_none(browser, tmp_path):
    with (
        RunningBoard(tmp_path, sensor_kind="none") as table,
        BoardPage(browser, table.url, PHONE, "#service") as board,
    ):

        def drawn(name):
            return board.page.locator(f'#calibration-board [data-name="{name}"]')

        board.press("Start from the first pixel")
        board.press("Skip this pixel")
        drawn("T24").tap()
        drawn("T9").tap()
        board.press("Back")
        drawn("P4").tap()
        board.expect_text("#calibration-text", "Pixel 4 is lit")
        assert table.lit() == [3]
        assert board.overflow()[0] == 0
        board.open("rules")
        board.open("service")
        board.expect_text("#calibration-count", "Not saved yet")
        board.press("Carry on from the last one")
        drawn("RH1").press("Enter")
        board.press("Save")
        expect(board.page.locator("#calibration-running")).to_be_hidden()
    assert calibrated_wiring(tmp_path).lights == ("-", "T24", "P4", "RH1")

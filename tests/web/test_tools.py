"""`selftest` and `calibrate` for the page, inside `trouble run` on a fake Pi."""

import json
import re
import signal
import time
import urllib.request
from dataclasses import replace

import pytest

from support.browser_table import VirtualTable
from support.fake_pi import FakePi
from support.fake_pi_process import trouble_on
from support.process import Sim, eventually
from troubleboard.config.calibration import calibrated_wiring
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE
from troubleboard.service.bench.instruction import BUTTON, QUIT, Ask, Instruction

SHORT_STRING = ("T3", "P4", "RH1")


class Page(Sim):
    def __init__(self, output):
        self.url = eventually(lambda: re.search(r"(http://\S+)/", output.read_text()))[1]

    def asked(self, text):
        def look():
            progress = self.get("tool")
            return text in str(progress["instruction"]) and progress

        return eventually(look)["step"]

    def answer(self, text, keys):
        self.post("tool/answer", {"step": self.asked(text), "keys": keys})

    def ending(self):
        return " ".join(eventually(lambda: not (p := self.get("tool"))["running"] and p)["said"])


@pytest.mark.posix
def test_a_board_is_calibrated_and_tested_and_then_plays_with_what_was_learnt(tmp_path):
    wiring = replace(REFERENCE, sensors=(), lights=SHORT_STRING)
    pi = FakePi(wired_as=BoardSettings(sensor_kind="none"), wiring=wiring)
    options = ["--port=0", f"--state-dir={tmp_path}", "--set=sensor_kind=none", "--set=volume=0"]
    with trouble_on(pi, tmp_path, "run", *options) as (process, hands):
        page = Page(tmp_path / "output")
        page.post("tool/start", {"tool": "calibrate"})
        page.answer("lights red", BUTTON)
        page.answer("lights green", BUTTON)
        with pytest.raises(urllib.error.HTTPError, match="503"):
            page.post("pop", {})
        for pixel in range(1, 4):
            page.asked(f"pixel {pixel},")
            [name] = eventually(hands.lights)
            page.answer(f"pixel {pixel},", f"{name}\n")
        page.answer("pixel 4,", "d")
        assert "3 lights, on a strip of 3 pixels" in page.ending()
        assert calibrated_wiring(tmp_path).lights == SHORT_STRING
        assert page.get("calibration")["lights"] == list(SHORT_STRING)
        assert page.post("pop", {})["events"] > 0

        page.post("tool/start", {"tool": "selftest"})
        page.answer("Press the board's button", "n")
        page.asked("lights red")
        page.post("tool/stop", {})
        assert re.search("button: no press is seen.*Stopped", page.ending())
        assert page.state()["events"] > 0

        page.post("tool/start", {"tool": "calibrate"})
        page.asked("lights red")
        process.send_signal(signal.SIGTERM)
        assert hands.parting_lights() == {}
        assert process.wait(10) == 0
    assert "Traceback" not in (tmp_path / "output").read_text()


def questions(page):
    """A tool that asks twice."""
    for text in "first", "second":
        page.tell(Instruction(Ask.PRESS, "", text, {"y": "yes"}))
        while not (key := page.key()):
            time.sleep(0.001)
        if key == QUIT:
            return page.say("Stopped.")
    return page.say("Done.")


def test_a_second_tap_answers_nothing_and_a_deserted_tool_gives_the_game_back(
    tmp_path, monkeypatch
):
    with VirtualTable(tmp_path, tools={"selftest": questions}) as table:
        table.post("tool/start", {"tool": "selftest"})
        step = eventually(lambda: table.get("tool")["step"])
        assert table.post("tool/start", {"tool": "selftest"}).status == 409
        table.post("tool/answer", {"step": step, "keys": "y"})
        eventually(lambda: table.get("tool")["step"] > step)
        late = table.post("tool/answer", {"step": step, "keys": "y"})
        assert json.loads(late.text)["instruction"]["text"] == "second"
        monkeypatch.setattr("troubleboard.web.tools.PATIENCE_SECONDS", -1)
        eventually(lambda: not table.get("tool")["running"])
        assert table.get("tool")["said"] == ["Stopped."]
        assert table.stage.is_powered

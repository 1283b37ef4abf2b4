"""The real aplay, into an ALSA device that is a file."""

import json
import os
import shutil
import time
from contextlib import closing

import pytest

from support.fake_pi import needs_pi_drivers
from support.fake_pi_system import pi_system, trouble
from support.room import FileSpeaker, needs_aplay
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config, SpeakerSettings
from troubleboard.host import power
from troubleboard.host.runner import Runner
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sound import speaker as speaker_module
from troubleboard.sound.alsa import device_name
from troubleboard.sound.output import Utterance
from troubleboard.sound.speaker import Speaker
from troubleboard.store.store import Store
from troubleboard.themes.theme import theme_named

pytestmark = pytest.mark.posix

THEME = theme_named("default")


def utterance(volume):
    return Utterance("Red is next.", (THEME.recording("en", "Red is next."),), "en", volume)


@pytest.fixture
def device(tmp_path, monkeypatch):
    monkeypatch.setattr(speaker_module, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr("troubleboard.sound.alsa.STARTING_SECONDS", 0)
    return FileSpeaker(tmp_path, monkeypatch)


def eventually(look, meanwhile=lambda: None):
    deadline = time.monotonic() + 30
    while not look():
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()
        time.sleep(0.005)


def opened(folder):
    return closing(Speaker(SpeakerSettings(), folder / "cache"))


@needs_aplay
def test_a_sentence_is_played_and_one_that_was_hushed_is_not(device, tmp_path):
    with opened(tmp_path) as speaker:
        speaker.say(utterance(1))
        speaker.hush()
        speaker.say(quiet := utterance(0.01))
        eventually(lambda: quiet.lasts_ms and device.path.stat().st_size > 8000)
        assert device.loud_samples() == 0
        speaker.say(utterance(1))
        eventually(lambda: device.loud_samples() > 1000)


@needs_aplay
def test_a_speaker_may_come_and_go_and_its_lack_is_told_once(device, tmp_path, caplog):
    device.plug(False)
    with opened(tmp_path) as speaker:

        def pop():
            speaker.play(THEME.effects["pop"], 1)

        for _ in range(2):
            eventually(lambda: caplog.messages, pop)
            speaker.say(unheard := utterance(1))
            eventually(lambda it=unheard: it.lasts_ms)
            device.plug(True)
            eventually(device.loud_samples, pop)
            device.plug(False)
            speaker._stream._player.kill()  # As it ends when its device is pulled out.
            device.path.unlink()
    assert caplog.messages[0].startswith("Playing without sound: the speaker 'default' does not")
    assert caplog.text.count("No such file") == 1


@needs_aplay
def test_one_lack_that_fails_in_two_ways_is_told_once(device, tmp_path, caplog):
    device.plug(False)
    with opened(tmp_path) as speaker:
        eventually(lambda: caplog.messages, lambda: speaker.play(THEME.effects["pop"], 1))
        (tmp_path / "alsa.conf").write_text("pcm.default { type no_such_kind }")
        for _ in range(3):
            for wanted in (True, False):
                eventually(
                    lambda it=wanted: bool(speaker._stream) == it,
                    lambda: speaker.play(THEME.effects["pop"], 1),
                )
    assert len(caplog.messages) == 1


class Running:
    """`trouble run`'s own daemon with its threads, stepped by a clock that the test holds."""

    def __init__(self, **words):
        self.now, self.chips = 0, EmulatedBoard(lambda: self.now)
        self.chips.stand([f"{home}{n}" for home in ("RH", "BH") for n in range(1, 5)])
        self.runner = Runner(
            lambda: (self.chips.open(), Store(None), with_words(Config(), words)), lambda: 0
        )

    def wait(self, duration):
        for _ in range(duration // 10):
            self.now += 10
            self.runner.step(self.now)

    def press(self, duration):
        self.chips.press()
        self.wait(duration)
        self.chips.release()
        self.wait(1000)

    def close(self):
        self.runner.close()


@needs_aplay
def test_the_game_goes_on_past_a_speaker_that_blocks(device, caplog):
    os.mkfifo(device.path)
    with closing(Running()) as table:
        table.wait(500)
        eventually(lambda: "has stopped taking sound" in caplog.text, lambda: table.press(80))
        assert table.runner.page.state()["events"] > 2


@needs_pi_drivers
def test_off_shuts_a_pi_down(tmp_path, monkeypatch):
    monkeypatch.setattr(power, "GOODBYE_SECONDS", 0)
    with pi_system(tmp_path) as system, closing(Running(volume="0")) as table:
        for hole in ("T18", "T24"):
            assert system.commands.calls() == []
            table.wait(500)
            table.press(3200)
            table.chips.set_peg(hole, True)
            table.press(80)
            table.chips.set_peg(hole, False)
        table.wait(500)
        eventually(lambda: system.commands.calls() == ["systemctl poweroff"])
        assert table.chips.lights() == {}


@needs_pi_drivers
def test_a_pi_prefers_a_usb_speaker_to_its_own_socket_and_to_a_microphone(tmp_path):
    with pi_system(tmp_path) as system:
        system.write("proc/asound/card0/pcm0p/info", "")
        assert device_name(SpeakerSettings()) == "default"
        for path in ("card1/usbid", "card1/pcm0c/info", "card2/usbid", "card2/pcm0p/info"):
            system.write(f"proc/asound/{path}", "")
        assert device_name(SpeakerSettings()) == "plughw:2"
        assert device_name(SpeakerSettings("hdmi")) == "hdmi"


@needs_aplay
@needs_pi_drivers
def test_a_usb_speaker_that_comes_late_is_turned_up_and_used(device, tmp_path):
    aplay, usb = shutil.which("aplay"), tmp_path / "usb.raw"
    with (tmp_path / "alsa.conf").open("a") as config:
        file = f'type file file "{usb}" slave.pcm {{ type null }}'
        config.write(f"\npcm.plughw {{ @args [ CARD ] @args.CARD.type string {file} }}")
    with pi_system(tmp_path) as system:
        (system.commands.folder / "aplay").symlink_to(aplay)
        system.commands.add("amixer", 'while read -r line; do echo "$line" >>"$FAKES/log"; done')
        with opened(tmp_path) as speaker:
            eventually(device.loud_samples, lambda: speaker.play(THEME.effects["count1"], 1))
            assert system.commands.calls() == []
            for path in ("card1/pcm0p/info", "card1/usbid"):
                system.write(f"proc/asound/{path}", "")
            speaker.play(THEME.effects["pop"], 1)
            eventually(lambda: usb.exists() and any(usb.read_bytes()))
        assert system.commands.calls("amixer") == ["amixer --quiet --device=hw:1 --stdin"]
        assert "sset 'PCM' playback 100% unmute" in system.commands.calls()


def sound_checks(*options):
    checks = json.loads(trouble("doctor", "--sim", "--json", *options).stdout)["checks"]
    return [check["status"] for check in checks if check["name"] in ("speaker", "voice")]


@needs_aplay
def test_doctor_tries_both_in_silence(device):
    assert sound_checks() == ["ok", "ok"]
    assert (device.path.exists(), device.loud_samples()) == (True, 0)
    assert sound_checks("--set=alsa_device=--help", "--set=piper_en=none.onnx") == ["warn"] * 2
    assert sound_checks("--set=volume=0") == ["skip", "skip"]
    device.plug(False)
    assert sound_checks() == ["skip", "ok"]


@needs_aplay
def test_selftest_plays_it(device):
    result = trouble("selftest", "--sim")
    assert (result.exit_code, "a fanfare and a sentence" in result.output) == (0, True)
    assert device.loud_samples() > 20_000

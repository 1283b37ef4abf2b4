"""Today's release on `virt`, with the real firmware behind a USB gadget."""

import json
import time
from array import array

import pytest

from support import model
from virtual_pi import cards
from virtual_pi.cards import as_the_maker
from virtual_pi.machine import eventually

pytestmark = pytest.mark.virtual_pi


def test_a_whole_game_through_ten_power_cuts(family):
    cuts = []

    def cut(may_be_ahead=False):
        family.cut_power()
        cuts.append(family.shown["events"])
        family.power_on()
        family.expect_nothing_lost(may_be_ahead)

    for delay in (0.05, 0.3):
        family.pop_until_a_move_is_owed()
        cut()
        family.move(in_mid_air=cut)
        family.move(on_landing=lambda: cut(may_be_ahead=True))
        family.move()
        cut()
        time.sleep(1)
        family.press()
        time.sleep(delay)
        cut(may_be_ahead=True)
        for _ in range(4):
            family.move()
    while (state := family.see())["phase"] != "over":
        family.move()
    assert len(cuts) == 10
    assert model.has_finished(family.board, state["places"][0])
    family.expect_nothing_lost()
    (game,) = family.ask("/api/games")["games"]
    assert (game["outcome"], game.get("damaged_from")) == ("won", None)
    print(f"{len(family.rolls)} rolls, {state['events']} events; cut after events {cuts}")


def test_a_day_in_the_service_s_life(family):
    """One boot serves all of these, since each takes a minute."""
    for step in (replug, hang_the_daemon, flash_and_doctor, shut_down_from_the_page):
        family.move()
        step(family)
        family.expect_nothing_lost()
    family.move()
    uninstall(family)


def test_a_usb_speaker_and_the_chooser_s_off(family):
    pi, chips = family.pi, family.pico.chips
    family.move()
    assert pi.journal().count("Playing without sound") == 1
    for _ in range(2):
        pi.plug_speaker(True)
        # The effect alone lasts 0.3 s. Emulated, the voice may be too slow the first time.
        assert any(sound_of_the_chooser(family) > 1.5 for _ in range(4)), pi.journal()
        family.move()
        pi.plug_speaker(False)
        family.move()
        family.expect_nothing_lost()
    assert "without a recording" not in pi.journal()

    pi.plug_speaker(True)
    report = json.loads(pi.run(as_the_maker("sudo trouble doctor --json 2>/dev/null")))
    found = {check["name"]: (check["status"], check["detail"]) for check in report["checks"]}
    assert (found["speaker"], found["voice"][0]) == (("ok", "plughw:0 takes sound"), "ok")

    open_the_chooser(family)
    chips.set_peg("T24", "T24" not in family.pegs)
    eventually(lambda: family.ask("/api/state")["selected"] == "off", "selection")
    print(pi.journal())
    family.press()
    pi.wait_until_off()
    assert chips.lights() == {}


def sound_of_the_chooser(family):
    before = loud_seconds(family.pi.speakers_file)
    open_the_chooser(family)
    family.see(lambda state: not state["choices"], "end of the chooser")
    print(played := loud_seconds(family.pi.speakers_file) - before, "s of sound")
    return played


def open_the_chooser(family):
    family.see()
    time.sleep(2)
    family.pico.chips.press()
    family.see(lambda state: state["choices"], "chooser")
    family.pico.chips.release()


def loud_seconds(path):
    """QEMU writes 16-bit stereo at 44.1 kHz, and the header only at the end."""
    data = path.read_bytes()[44:]
    samples = array("h", data[: len(data) // 2 * 2])
    tenths = (samples[at : at + 8820] for at in range(0, len(samples), 8820))
    return sum(max(tenth) > 300 for tenth in tenths) / 10


def replug(family):
    for _ in range(5):
        family.pico.pull_out()
        eventually(lambda: family.ask("/api/state")["faults"] == ["link"], "fault")
        family.pi.run("while [ -e /dev/ttyACM0 ]; do sleep 0.1; done")
        family.pico.plug_in()
        family.see()
    journal = family.pi.journal()
    assert journal.count("fault cleared: link") >= 6
    assert "The Pico answers at /dev/ttyACM0" in journal
    assert "may not use" not in journal
    assert "only root" not in journal


def hang_the_daemon(family):
    pi = family.pi
    restarts = int(pi.service("NRestarts"))
    pi.run(f"kill -STOP {pi.service('MainPID')}")
    eventually(lambda: int(pi.service("NRestarts")) > restarts, "restart", pause=2)
    assert "Watchdog timeout" in pi.journal()


def flash_and_doctor(family):
    wiring = family.pico.files / "troublepico/wiring.py"
    todays = wiring.read_text()
    wiring.write_text(f"{todays}# an older release")
    family.pi.run("usermod -aG dialout maker")
    assert "under sudo" in family.pi.run(as_the_maker("/usr/local/bin/trouble flash"), status=1)
    assert "The firmware is running" in family.pi.run(as_the_maker("sudo trouble flash"))
    assert wiring.read_text() == todays
    family.see()
    report = json.loads(family.pi.run(as_the_maker("sudo trouble doctor --json 2>/dev/null")))
    passed = {check["name"] for check in report["checks"] if check["status"] == "ok"}
    assert {"service", "pico", "store"} <= passed, report


def shut_down_from_the_page(family):
    assert family.pico.chips.lights()
    key = family.pi.run("cat /var/lib/troubleboard/pairing.key")
    assert family.ask("/api/shutdown", {"confirm": True}, key) == {}
    family.pi.wait_until_off()
    time.sleep(4)  # A Pico that had not been told would start its amber light by now.
    assert family.pico.chips.lights() == {}
    family.pico.pull_out()
    family.power_on()


def uninstall(family):
    pi = family.pi
    assert "The games stay" in pi.run(cards.installer(options="--uninstall"))
    left = pi.run("find /etc /opt /usr/local /boot/firmware -name '*trouble*'")
    assert left == "/etc/troubleboard", "it has the edited configuration"
    assert "core_freq" not in pi.run("cat /boot/firmware/config.txt")
    assert "sqlite" in pi.run("ls /var/lib/troubleboard")
    pi.run("pgrep --uid troubleboard", status=1)
    assert family.pico.chips.lights() == {}

"""Cards that `trouble sd-card` has prepared. Nobody types in the Pi to install or upgrade it."""

from urllib.error import HTTPError

import pytest

from support import imager
from troubleboard.build import this_build
from troubleboard.layout.wiring import FIRST_REVISION
from troubleboard.rules.holes import TRACK
from troubleboard.store.backups import CONTENT_TYPE
from virtual_pi import cards
from virtual_pi.bootfs import Bootfs
from virtual_pi.family import family_at
from virtual_pi.image import LAST_RELEASE
from virtual_pi.machine import VirtualPi, card_over, eventually

pytestmark = pytest.mark.virtual_pi

LOG = "troubleboard/log.txt"
# With the paths that Bookworm's initramfs gives them. The image's own wheels are taken away.
FIRST_BOOT = {
    name: text.replace("/boot/", "/boot/firmware/").replace("set +e", "rm /etc/pip.conf")
    for name, text in imager.BOOKWORM.items()
}


def test_a_first_boot_with_a_power_cut(image, tmp_path):
    card = card_over(image.card, image.cards / "first-boot.qcow2")
    (config := tmp_path / "config.toml").write_text(cards.ON_A_PICO)
    with VirtualPi(image, card) as pi, family_at(pi, tmp_path) as family:
        pi.bootfs = Bootfs(tmp_path, FIRST_BOOT)
        pi.bootfs.prepare("--board=rev2", "--config", config)
        pi.boot_unattended()
        assert "systemd.run" not in pi.bootfs.read("cmdline.txt")

        family.power_on()
        lights = family.pico.chips.lights
        eventually(lights, "sign of life", 600)
        eventually(lambda: TRACK[9] in lights(), "third of the track", 1200)
        assert TRACK[-1] not in lights()
        family.cut_power()

        family.pico.plug_in()
        pi.boot_unattended()  # `virt` has no SPI, so the installer asks for a reboot.
        print(log := pi.bootfs.read(LOG))
        assert (log.count("Installing from the card"), log.count("Done.")) == (2, 1)
        assert "::/troubleboard/config.toml" not in pi.bootfs.names()

        pi.boot()
        pi.run("until systemctl --quiet is-active trouble; do sleep 1; done")
        eventually(lambda: "The page is at" in pi.journal(), "page", pause=2)
        with pytest.raises(HTTPError, match="403"):
            family.ask("/api/games")
        family.pair()
        for _ in range(3):
            family.move()
        back_up_and_restore(family)
        begin_the_selftest(family)
        assert pi.service("NRestarts") == "0"


def back_up_and_restore(family):
    backup, then = family.fetch("/api/backup"), family.memory()
    family.move()
    family.go_back_to(then)
    family.fetch("/api/restore", backup, {"Content-Type": CONTENT_TYPE})
    family.expect_nothing_lost()
    family.move()


def begin_the_selftest(family):
    family.ask("/api/tool/start", {"tool": "selftest"})

    def has_begun():
        progress = family.ask("/api/tool")
        assert progress["running"], progress
        return progress["instruction"]

    eventually(has_begun, "instruction", pause=1)
    family.ask("/api/tool/stop", {})
    eventually(lambda: not family.ask("/api/tool")["running"], "end of the selftest", pause=1)
    family.expect_nothing_lost()
    family.move()


def test_an_upgrade_from_the_last_release(image, tmp_path):
    card = card_over(cards.released(image, LAST_RELEASE), image.cards / "by-card.qcow2")
    with VirtualPi(image, card) as pi, family_at(pi, tmp_path, FIRST_REVISION) as family:
        family.power_on()
        for _ in range(4):
            family.move()
        names = "config.txt", "config.txt.before-troubleboard"
        files = imager.STOCK | {name: pi.run(f"cat /boot/firmware/{name}") + "\n" for name in names}
        pi.run("rm /etc/pip.conf")
        pi.shut_down()
        family.pico.pull_out()

        pi.bootfs = Bootfs(tmp_path, files)
        assert "keep its games" in pi.bootfs.prepare()
        family.power_on()
        family.expect_nothing_lost()
        family.move()  # The old version plays while the new one is built.
        pi.run("until [ -e /var/lib/troubleboard-card ]; do sleep 1; done")
        pi.shut_down()
        print(log := pi.bootfs.read(LOG))
        assert "Installed" in log
        assert pi.bootfs.read("cmdline.txt").strip() == imager.CMDLINE

        pi.boot()
        family.pair()
        family.expect_nothing_lost()
        family.move()
        version = family.ask("/api/version")
        assert (version["build"], version["failed_upgrade"]) == (this_build(), None)
        assert "previous" not in pi.run("ls /opt/troubleboard")

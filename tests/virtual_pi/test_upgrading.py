"""Upgrades in mid-game: one from the first release, with ten power cuts, and broken ones."""

import shutil
import time

import pytest

from troubleboard.layout.wiring import FIRST_REVISION
from virtual_pi import cards
from virtual_pi.family import family_at
from virtual_pi.image import FIRST_RELEASE
from virtual_pi.machine import VirtualPi, card_over

pytestmark = pytest.mark.virtual_pi

# A command of the installer's, and how many seconds after it begins.
WHILE_BUILDING = ((r"python3 -m venv", 5), (r"python3 -m venv", 45))
BUILT = r"bin/trouble --version"
WHILE_SWITCHING = (
    (r"\+ sync -f", 0),
    (r"\+ systemctl stop", 0.5),
    (r"\+ mv \S+/trouble.service.new", 0.1),
    (r"\+ mv -T \S+/current.new", 0.1),
    (r"\+ systemctl start", 6),
    (r"\+ mv \S+/venv ", 0),
    (r"\+ rm -r \S+/venv.old", 1),
)
# A new unit finds no program beside the first release, until the cut upgrade has been undone.
NO_PROGRAM = "status=203/EXEC"
# It takes the store to a format of its own, and then fails as it opens the board.
BREAKAGE = """
def _opened(folder, config):
    import sqlite3
    sqlite3.connect(folder / "games.sqlite3").execute("PRAGMA user_version = 99")
    raise RuntimeError("this version is broken")
"""
IT_IS_BROKEN = "RuntimeError: this version is broken"


class Checkpoint:
    """The running machine, to go back to. An upgrade is too slow to begin again for every cut."""

    def __init__(self, family):
        self._family, self._memory = family, family.memory()
        self._card = family.pi.card.with_stem("checkpoint")
        family.pi.save()
        shutil.copy(family.pi.card, self._card)

    def go_back(self):
        family = self._family
        family.cut_power()
        shutil.copy(self._card, family.pi.card)
        family.go_back_to(self._memory)
        family.pico.plug_in()
        family.pi.restore()


def cut_at(family, command, seconds, excuse=NO_PROGRAM):
    """The board must come back by itself, take the next move, and log `excuse` for each restart."""
    pi = family.pi
    if command:
        pi.wait_for(command)
    time.sleep(seconds)
    family.cut_power()
    family.power_on()
    pi.run("while [ -d /opt/troubleboard/previous ]; do sleep 1; done")
    family.expect_nothing_lost()
    family.move()
    assert "version" in pi.run("/usr/local/bin/trouble --version")
    assert int(pi.service("NRestarts")) <= pi.journal().count(excuse)
    program = pi.run(f"tr '\\0' '\\n' </proc/{pi.service('MainPID')}/cmdline | head -n 1")
    print(f"cut {seconds} s after {command or 'the last step'}: plays on with {program}")
    return program


def test_ten_power_cuts_across_an_upgrade(image, tmp_path):
    card = card_over(cards.released(image, FIRST_RELEASE), image.cards / "upgrading.qcow2")
    with VirtualPi(image, card) as pi, family_at(pi, tmp_path, FIRST_REVISION) as family:
        family.power_on()
        for _ in range(4):
            family.move()
        programs = []
        for moment in WHILE_BUILDING:
            pi.start(cards.installer())
            programs.append(cut_at(family, *moment))

        pi.start(cards.installer())
        pi.wait_for("-m pip install")
        family.move()
        family.pop_until_a_move_is_owed()
        time.sleep(60)
        in_pip = Checkpoint(family)
        in_pip.go_back()
        programs.append(cut_at(family, None, 20))

        in_pip.go_back()
        pi.wait_for(BUILT)
        after_pip = Checkpoint(family)
        for moment in WHILE_SWITCHING:
            after_pip.go_back()
            programs.append(cut_at(family, *moment))
        assert len(programs) == 10
        assert "/venv/" in programs[0]
        assert "/a/" in programs[-1]

        after_pip.go_back()
        assert "Installed" in pi.finish()
        family.expect_nothing_lost()
        family.move()
        assert pi.run("ls /opt/troubleboard").split() == [
            "a",
            "config.example.toml",
            "current",
            "venv",
        ]
        assert "version" in pi.run("/opt/troubleboard/venv/bin/trouble --version")


@pytest.fixture
def broken_source(family):
    """A game is under way, and the maker's home has a broken copy of today's source."""
    for _ in range(4):
        family.move()
    family.pi.write("/home/maker/breakage", BREAKAGE)
    family.pi.run(
        "cd /home/maker; cp -r troubleboard broken; "
        "cat breakage >>broken/controller/troubleboard/cli/run.py; "
        """sed -i 's/^version = .*/version = "9.9"/' broken/pyproject.toml"""
    )


def expect_it_undone(family, old_version):
    assert family.ask("/api/version") == old_version | {"failed_upgrade": "9.9"}
    assert "the upgrade to it was undone" in family.pi.journal()
    assert "previous" not in family.pi.run("ls /opt/troubleboard")


def test_a_broken_version_is_undone(family, broken_source):
    pi, version = family.pi, family.ask("/api/version")
    pi.run("sed -i /i2c_arm/d /boot/firmware/config.txt")  # So the installer need not change it.
    pi.start(cards.installer("broken"))
    pi.wait_for(BUILT)
    after_pip = Checkpoint(family)

    after_pip.go_back()
    said = pi.finish(status=3)
    assert ("this version is broken" in said, "the old version is back" in said) == (True, True)
    family.expect_nothing_lost()
    family.move()
    expect_it_undone(family, version)
    assert "failed-upgrade" in pi.run("ls /var/lib/troubleboard/games.sqlite3.*")

    for moment in (
        (r"\+ systemctl start trouble", 3),
        (r"\+ bring_back \S+/games.sqlite3$", 0.3),
    ):
        after_pip.go_back()
        cut_at(family, *moment, excuse=IT_IS_BROKEN)
        expect_it_undone(family, version)


def test_a_broken_version_that_changes_config_txt_is_undone_at_the_next_boot(family, broken_source):
    pi, version = family.pi, family.ask("/api/version")
    assert "To start the board: sudo reboot" in pi.run(cards.installer("broken"))
    assert "awaits-reboot" in pi.run("ls /opt/troubleboard/previous")
    cut_at(family, None, 0, excuse=IT_IS_BROKEN)
    expect_it_undone(family, version)
    assert "the old version is back" in pi.run("cat /var/log/troubleboard-install.log")

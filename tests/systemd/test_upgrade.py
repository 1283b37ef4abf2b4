"""An upgrade ends in the whole new version or the whole old one, wherever the power fails."""

import signal
import subprocess
import sys

import pytest

from support.fake_card import CONFIG, DROP_IN, OPT, STORE, SYSTEMD, UNIT, Card
from support.process import Sim

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer needs Linux")

NOTE = "var/lib/troubleboard/failed-upgrade"
SET_ASIDE = f"{STORE}.failed-upgrade"
CHANGES = ("--lights", "spi", "--board", "rev1", "--lan", "--private")


def installed(folder, layout="today's"):
    """A card with games on it, and with units that differ from today's."""
    card = Card(folder)
    card.install("--lights", "pwm")
    card.reboot()
    card.write(STORE, "games")
    card.write(UNIT, "older")
    if layout == "first release":
        for link in (f"{OPT}/current", f"{OPT}/venv", "usr/local/bin/trouble"):
            (card.root / link).unlink()
        (card.root / OPT / "a").rename(card.root / OPT / "venv")
        (card.root / "usr/local/bin/trouble").symlink_to(f"/{OPT}/venv/bin/trouble")
    return card


def what_counts(card):
    """All but the log, and drafts that a cut has left."""
    return {p: text for p, text in card.files().items() if not p.endswith((".new", ".log"))}


@pytest.mark.parametrize("flaw", ["does not start", "serves no page", "crashes soon"])
def test_a_version_that_fails_is_undone_and_the_next_that_works_clears_the_note(tmp_path, flaw):
    card = installed(tmp_path)
    before = what_counts(card)
    card.next_version(flaw)
    assert "Version 9.9 did not start and answer" in card.install(*CHANGES, status=3)
    assert what_counts(card) == before | {NOTE: "9.9\n", SET_ASIDE: "migrated\n"}
    assert card.commands.state == "active"

    card.next_version("sound")
    card.install(*CHANGES)
    assert not {NOTE, DROP_IN} & card.files().keys()
    assert card.config().web.private


def test_one_that_cannot_even_be_imported_does_not_stop_the_game(tmp_path):
    card = installed(tmp_path)
    before = what_counts(card)
    card.commands.add("trouble", "exit 1", card.commands.folder / "venv")
    assert "nothing has changed" in card.install(status=3)
    assert what_counts(card) == before | {NOTE: "9.9\n"}
    assert not card.commands.calls("systemctl stop")


def test_one_that_needs_a_reboot_has_its_trial_then(tmp_path):
    card = installed(tmp_path)
    card.write(CONFIG, 'board.sensor_kind = "mcp23017"')
    card.next_version("does not start")
    assert "sudo reboot" in card.install()
    card.write(CONFIG, "edited meanwhile")
    assert "the old version is back" in card.reboot()
    files = card.files()
    assert (files[UNIT], files[STORE], files[CONFIG]) == ("older", "games", "edited meanwhile")


def test_a_configuration_that_came_with_the_failed_version_goes_with_it(tmp_path):
    card = installed(tmp_path)
    card.write(CONFIG, "web.port = 1")
    (given := tmp_path / "given.toml").write_text("web.port = 2")
    card.next_version("does not start")
    card.install("--config", given, status=3)
    assert card.config().web.port == 1
    card.next_version("sound")
    card.install("--config", given)
    assert card.config().web.port == 2
    assert card.files()[f"{CONFIG}.replaced"] == "web.port = 1"


@pytest.mark.parametrize(
    ("layout", "version"), [("first release", "sound"), ("today's", "does not start")]
)
def test_a_power_cut_after_any_step(tmp_path, thorough, layout, version):
    card = installed(tmp_path, layout)
    old = what_counts(card)
    card.next_version(version)
    with card.cuts() as cuts:
        card.install(*CHANGES, status=0 if version == "sound" else 3)
    new = what_counts(card)
    assert len(cuts) >= 15
    outcomes = []
    for cut in cuts if thorough else cuts[::2]:
        card.go_back_to(cut)
        card.reboot()
        # What was being built, or thrown away, goes at the next upgrade.
        spare = (f"{OPT}/previous.", f"{OPT}/{'a' if layout == 'first release' else 'b'}/")
        files, outcome = what_counts(card), None
        for name, whole in ("old", old), ("new", new):
            if {p: t for p, t in files.items() if p in whole or not p.startswith(spare)} == whole:
                outcome = name
        assert outcome, (cut.name, files.items() ^ old.items())
        outcomes.append(outcome)
    assert outcomes == sorted(outcomes, reverse=True)
    assert {*outcomes} == {"old", "new"}


def test_the_game_goes_on_during_the_build_and_the_old_version_goes_last(tmp_path):
    card = installed(tmp_path)
    earlier = len(card.commands.calls())
    card.after_each_change("")
    card.install()
    opt = card.root / OPT
    steps = [
        f"sync -f {opt}/b",
        "systemctl stop trouble.service",
        f"mv -T {opt}/previous.new {opt}/previous",
        f"mv -T {opt}/current.new {opt}/current",
        "systemctl start trouble.service",
        f"python3 -I {SYSTEMD}/page_answers.py {card.root}/var/lib/troubleboard",
        f"rm -r {opt}/a",
    ]
    assert [call for call in card.commands.calls()[earlier:] if call in steps] == steps


def test_an_installer_that_is_interrupted_leaves_the_trial_to_the_unit(tmp_path, request):
    # Under nohup the shell would inherit an ignored SIGHUP, which it cannot trap.
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, inherited))
    card = installed(tmp_path)
    card.after_each_change('case "$*" in */current) kill -HUP $PPID ;; esac')
    card.install(status=130)
    assert card.commands.calls()[-1] == "systemctl start --no-block trouble-upgrade.service"
    card.after_each_change("")
    assert "has started and answered" in card.install()


def test_two_installers_cannot_run_at_once(tmp_path):
    import fcntl

    card = installed(tmp_path)
    card.write(f"{OPT}/b/half", "built by the other")
    card.write(lock := "run/troubleboard-install.lock", "")
    before = card.files()
    with (card.root / lock).open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        for options in (), ("--uninstall",):
            assert "another installer" in card.install(*options, status=1)
    assert card.files() == before


def test_the_probe_tells_a_board_that_serves_from_one_that_has_died(tmp_path):
    probe = [sys.executable, "-IS", SYSTEMD / "page_answers.py", tmp_path]
    assert subprocess.call(probe) == 1
    with Sim(tmp_path, "--host=0.0.0.0", "--set=web.private=yes") as sim:
        sim.get("access")
        assert subprocess.call(probe) == 0
    assert (tmp_path / "page.json").exists()
    assert subprocess.call(probe) == 1

"""An owner invites a guest in the next room. test_guests_afar.py has guests behind a tunnel."""

import json
import re

import segno
from playwright.sync_api import expect

from support.browser import EARS, PHONE, BoardPage, is_accessible, until
from support.browser_table import VirtualTable
from support.process import eventually
from troubleboard.prompts import catalogues

BLUES_TURN = "position red=T18,H,H,H green=T9,T10,H,H blue=T15,T20,H,H turn=blue"
# A script, and what the guest's page and the table's then say. Green's guest never comes.
SITUATIONS = [
    ("setup red", "begins when somebody at the table pops", "are ready"),
    (BLUES_TURN, "Your turn", "they pop on their own screen"),
    ("pop 3", "You popped 3: press the peg", "Blue popped 3, and is choosing"),
    ("choose T20", "the table moves your peg", "move their peg along the arrow"),
    ("takeback\nchoose T15", "the table moves your peg", "send the red peg Home"),
    ("hold 3.2s", "has paused the game", "turquoise"),
    (f"light blue\n{BLUES_TURN}", "Your turn", "Blue"),
    ("pop 3\nwait 1s\nchoose T15", "your peg is on its way", "captures the red peg"),
    ("wait 3s", "putting the captured red peg back", "put it back"),
    ("lift T18\nplace RH4", "It is Red", "Red"),
    ("pop 2", "Red popped 2 and has no move. It is Green", "Green is not connected"),
    (BLUES_TURN.replace("turn=blue", "turn=green"), "It is Green", "Green is not connected"),
    ("pop 1", "Green popped 1, and is moving", "Green popped 1: move their peg"),
    (BLUES_TURN.replace("turn=blue", "turn=green"), "It is Green", "Pop the dome for them"),
    ("pop 2", "Green popped 2", "Pop when the peg that should move lights up"),
    ("lift T18\nplace YF1\nwait 2s", "putting its pegs right", "out of place"),
    ("position red=T5,H green=T9,H turn=red", "You can watch this game", "Red"),
    (
        f"set computers.blue=easy computer_pause=1h\n{BLUES_TURN}",
        "A computer has your seat",
        "Blue",
    ),
    ("position red=F4,F3,F2,F1 blue=T20,H,H,H turn=blue", "can start a rematch", "Red wins"),
    ("wait 16min", "The board is asleep, until", "asleep"),
]


def invite(owner, name):
    owner.open_players()
    owner.page.fill("#guest-name", name)
    owner.press("Invite")
    expect(owner.page.locator("#invitation")).to_be_visible()
    return owner.page.input_value("#invitation-link")


def test_a_guest_is_invited_plays_cheers_and_is_sent_away(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as owner:
        table.act("set sound.voice=off", "position red=T5,H,H,H blue=T15,T20,H,H turn=blue")
        link = invite(owner, "<b>Vovó</b>")
        rows = enumerate(segno.make_qr(link).matrix_iter())
        dark = [(str(x), str(y)) for y, row in rows for x, bit in enumerate(row) if bit]
        drawn = owner.page.get_attribute("#invitation-code path", "d")
        assert re.findall(r"M(\d+) (\d+)", drawn) == dark
        assert is_accessible(owner)
        owner.press("Done")
        with BoardPage(browser, table.url, PHONE, link.removeprefix(table.url), "pt-BR") as guest:
            assert guest.page.url == f"{table.url}guest/"
            expect(owner.page.locator("#guests small")).to_have_text("connected")
            table.act("wait 10s", "die 3")
            guest.expect_sentence("Sua vez")
            guest.expect_text("#players", "<b>Vovó</b>")
            guest.page.evaluate(EARS)
            guest.page.locator("#dome").tap()
            guest.page.evaluate(until("heard.includes(given)"), "pop.wav")
            table.act("wait 1s")
            guest.page.evaluate(until("heard.some((name) => /^pt-BR.*3/.test(name))"))
            guest.expect_arrows("T20 T23", "T15 T18")
            assert is_accessible(guest)
            guest.click("T23")
            guest.expect_sentence("a mesa move o pino")
            guest.page.reload()
            table.act("wait 10s")
            guest.expect_arrows("T20 T23")
            guest.press("Boa jogada!")
            owner.page.get_by_role("link", name="Back").click()
            owner.expect_sentence("move their peg along the arrow")
            owner.expect_text("#notices", "<b>Vovó</b>: “Well played!”")

            owner.open_players()
            owner.page.locator("#guests button").click()
            owner.press("Withdraw it")
            guest.expect_sentence("Não há convite")
            expect(guest.page.locator("#dome")).to_be_hidden()
            assert is_accessible(guest)
            guest.problems[:] = [p for p in guest.problems if "403" not in p]


def test_the_simulator_sets_a_guest_up_in_light(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as owner:
        invite(owner, "Vovó")
        owner.press("Done")
        owner.press("2 players")
        owner.press("Set up the board")
        owner.expect_sentence("Red and Vovó are ready")
        assert table.state()["in_light"] == ["blue"]


def test_every_situation_of_a_guests_has_its_sentence(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.web.guest_list._ROLL_CALL_SECONDS", 0.01)
    seen = set()
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as owner:
        link = json.loads(table.post("invite", {"colour": "blue"}).text)["link"]
        with BoardPage(browser, table.url, PHONE, link.removeprefix(table.url)) as guest:
            for script, *sentences in SITUATIONS:
                table.act(script)
                if "position" in script:
                    assert table.post("invite", {"colour": "green"}).status == 200
                eventually(lambda: table.state()["guests"]["blue"]["here"])
                table.act("wait 1s")
                for board, words in zip((guest, owner), sentences, strict=True):
                    expect(board.page.locator("#now")).to_contain_text(words, use_inner_text=True)
                    assert "undefined" not in board.page.inner_text("#now")
                    seen.add(f"now.{board.page.get_attribute('#now', 'data-situation')}")
    english = json.loads((catalogues.FOLDER / "en.json").read_bytes())
    assert {key for key in english if re.match(r"now\.(afar|guest)", key)} - seen == {
        "now.afar.gone"
    }

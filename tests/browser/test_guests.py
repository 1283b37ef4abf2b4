"""An owner invites a guest in the next room. test_guests_afar.py has guests behind a tunnel."""

import re

import segno
from playwright.sync_api import expect

from support.browser import EARS, PHONE, BoardPage, is_accessible, until
from support.browser_table import VirtualTable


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

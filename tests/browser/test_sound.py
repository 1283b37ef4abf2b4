from playwright.sync_api import expect

from support.browser import EARS, PHONE, BoardPage, hears
from support.browser_table import VirtualTable

POSITION = "position red=T5,H,H,H blue=T8,H,H,H turn=red"


def test_the_simulator_plays_what_a_speaker_would(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        table.act("set sound.voice=help names.red=Ines", "position red=H,H blue=H,H turn=red")
        board.expect_sentence("Ines")
        board.page.evaluate(EARS)
        board.open("settings")
        board.press("The game")
        hears(board, "en/red-your-turn")
        table.act("pop 2", "wait 500ms")
        hears(board, "cut", "pop.wav", "en/red-has-rolled-2", "en/no-move-without-a-6")
        table.act("powercut")
        hears(board, "cut", "cut")


def test_a_phone_is_silent_until_it_is_turned_on(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        board.page.evaluate(EARS)
        board.open("settings")
        board.page.select_option("#voice-language", "pt-BR")
        board.open("game")
        board.open_players()
        board.open_panel("single-hints")
        with board.page.expect_response(lambda it: "hints.blue" in (it.request.post_data or "")):
            board.page.get_by_label("Hints for blue").select_option("coach")
        assert table.state()["settings"]["hints.blue"] == "coach"
        board.open("settings")
        table.act(POSITION, "pop 2", "wait 500ms", "set volume=0.5")
        board.expect_text("#volume-shown", "50%")
        assert board.page.evaluate("heard") == []
        board.page.locator("#sound-here").get_by_text("Yes").click()
        hears(board, "pt-BR/o-vermelho-tirou-2")
        board.page.reload()
        expect(board.page.locator("#sound-here [aria-pressed=true]")).to_have_text("Yes")


def test_a_parent_sets_a_limit_and_the_calm_theme(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        board.open("settings")
        with board.page.expect_response(lambda it: "max_volume" in (it.request.post_data or "")):
            board.page.locator("#max-volume").fill("40")
        assert {cue.volume for cue in table.act(POSITION, "pop 2")["cues"]} == {0.4}
        with board.page.expect_event("load"):
            board.press("Calm")
        expect(board.page.locator("#theme [aria-pressed=true]")).to_have_text("Calm")
        expect(board.page.locator('[data-legend="lap"]')).to_have_count(1)
        expect(board.page.locator('[data-legend="chase"]')).to_have_count(0)


def test_the_board_has_every_mark_and_a_screen_reader_is_told_the_choices(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        choices = table.act(POSITION, "hold 3.2s")["choices"]
        expect(board.hole("T24")).to_have_attribute("aria-label", "T24, empty, Switch off")
        marks = board.page.locator("#board [data-choice]")
        assert marks.evaluate_all("(all) => all.map((it) => it.dataset.choice)") == list(choices)


def test_sound_that_is_asked_for_is_not_muted_by_an_iphones_silent_switch(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        board.page.evaluate("navigator.audioSession = { type: 'auto' }")
        board.open("settings")
        for choice, kind in [("Yes", "playback"), ("No", "auto")]:
            board.page.locator("#sound-here").get_by_text(choice).click()
            assert board.page.evaluate("navigator.audioSession.type") == kind


def test_a_new_board_takes_its_voice_and_its_captions_from_the_page(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, link="#settings", locale="pt-BR") as board,
    ):
        voice = board.page.locator("#voice-language")
        expect(voice).to_have_value("pt-BR")
        table.act("# One hole too far.")
        with board.page.expect_response(lambda it: '"en"' in (it.request.post_data or "")):
            voice.select_option("en")
        board.page.reload()
        board.open("game")
        board.expect_text("#caption", "Uma casa a mais.")
        assert table.state()["settings"]["sound.language"] == "en"


def test_a_visitors_phone_leaves_the_voice_of_a_board_that_has_been_played(browser, tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act(POSITION)
        with BoardPage(browser, table.url, PHONE, "#history", locale="pt-BR") as board:
            board.expect_text("#games", "Partida 1")
        assert table.state()["settings"]["sound.language"] == "en"

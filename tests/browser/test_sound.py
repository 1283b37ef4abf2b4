import pytest
from playwright.sync_api import expect

from support.browser import PHONE, BoardPage, until
from support.browser_table import VirtualTable

POSITION = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
# The browser's own voice is the one thing faked: it speaks until `finish` is called.
EARS = """() => {
    window.heard = [];
    let last;
    window.voices = ["en", "pt-BR"].flatMap((lang) =>
        [false, true].map((localService) => ({ lang, localService })));
    speechSynthesis.getVoices = () => voices;
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    const speaker = ({ voice }) => (voice?.localService ? voice.lang : "online");
    speechSynthesis.speak = (it) => it.text && heard.push(`${speaker((last = it))}: ${it.text}`);
    speechSynthesis.cancel = () => heard.push("cut");
    window.finish = () => last.onend({});
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
        heard.push(Math.abs(this.buffer.duration - 0.335) < 0.01 ? "pop" : "another effect");
        start.call(this);
    };
}"""


def hears(board, *wanted):
    heard = board.page.evaluate(until("heard.length >= given", "heard.splice(0)"), len(wanted))
    assert sorted(heard) == sorted(wanted)


def test_the_simulator_plays_what_a_speaker_would(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        table.act("set sound.voice=help", POSITION)
        board.expect_sentence("Red")
        board.page.evaluate(EARS)
        board.open("settings")
        board.press("Everything")
        hears(board, "en: Red, your turn.")
        # This voice is slow, so the lessons wait, and are dropped with the turn.
        table.act("wait 9s", "pop 2", "wait 500ms")
        hears(board, "cut", "pop", "en: Red has rolled 2.")
        table.act("wait 1.3s")
        board.page.evaluate("finish()")
        hears(board, "en: A glowing peg can move.")
        table.act("powercut")
        hears(board, "cut")


@pytest.mark.parametrize("voices", ["[]", "[{lang: 'en-GB', localService: false}]"])
def test_no_name_goes_to_an_online_voice(browser, tmp_path, voices):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        table.act("set sound.voice=help names.red=Ines", POSITION)
        board.expect_sentence("Ines")
        board.page.evaluate(EARS)
        board.page.evaluate(f"voices = {voices}")
        board.open("settings")
        board.press("Everything")
        expect(board.page.locator("#no-voice")).to_be_visible()
        assert board.page.evaluate("heard") == []
        board.page.evaluate(
            "voices.push({lang: 'en-US', localService: true});"
            "speechSynthesis.dispatchEvent(new Event('voiceschanged'))"
        )
        hears(board, "en-US: Ines, your turn.")


def test_a_phone_is_silent_until_it_is_turned_on(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        board.page.evaluate(EARS)
        board.open("settings")
        board.page.select_option("#voice-language", "pt-BR")
        with board.page.expect_response(lambda it: "hints.blue" in (it.request.post_data or "")):
            board.page.get_by_label("Hints for blue").select_option("coach")
        assert table.state()["settings"]["hints.blue"] == "coach"
        table.act(POSITION, "pop 2", "wait 500ms", "set volume=0.5")
        board.expect_text("#volume-shown", "50%")
        assert board.page.evaluate("heard") == []
        board.page.locator("#sound-here").get_by_text("Yes").click()
        hears(board, "pt-BR: Número 2 para o vermelho.")
        board.page.reload()
        expect(board.page.locator("#sound-here [aria-pressed=true]")).to_have_text("Yes")


def test_the_board_has_every_mark_and_a_screen_reader_is_told_the_choices(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        choices = table.act(POSITION, "hold 3.2s")["choices"]
        expect(board.hole("T24")).to_have_attribute("aria-label", "T24, empty, Switch off")
        marks = board.page.locator("#board [data-choice]")
        assert marks.evaluate_all("(all) => all.map((it) => it.dataset.choice)") == list(choices)

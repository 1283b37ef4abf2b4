from itertools import pairwise
from pathlib import Path

CARD = Path(__file__).parents[2] / "docs/card.svg"
SPANS = """texts => texts.map(text => {
    const box = text.getBBox();
    return [text.getAttribute("y"), box.x, box.x + box.width, text.textContent];
})"""


def test_the_cards_words_fit_even_in_linuxs_wide_font(browser):
    with browser.new_page() as page:
        font = "<style>svg text { font-family: 'DejaVu Sans', sans-serif }</style>"
        page.set_content(font + CARD.read_text(encoding="utf-8"))
        spans = [span for span in page.locator("text").evaluate_all(SPANS) if span[3]]
    assert len(spans) > 50
    assert [words for _, _, right, words in spans if right > 180] == []
    assert [a[3] for a, b in pairwise(spans) if a[0] == b[0] and a[2] + 1 > b[1]] == []

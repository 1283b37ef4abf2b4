import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_card_follows_the_manual_and_the_lights():
    drawn = runpy.run_path(str(DOCS / "card.py"))["card"]()
    is_current = (DOCS / "card.svg").read_text(encoding="utf-8") == drawn
    assert is_current, "draw it again with: python docs/card.py"

import doctest
import re
from pathlib import Path

import pytest

from troubleboard.api.state import State
from troubleboard.sim.script.parsing import VERBS
from troubleboard.sim.script.replay import Replay

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SCRIPTS = (ROOT / "docs/scripts.md").read_text(encoding="utf-8")


def test_the_rules_example_runs():
    result = doctest.testfile(str(ROOT / "docs/rules.md"), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_the_script_example_runs():
    assert Replay().play(re.search(r"```text\n(.*?)```", SCRIPTS, re.S)[1])["turn"] == "blue"


def test_every_script_line_and_state_field_is_described():
    words = [*VERBS, *State.__annotations__]
    assert [word for word in words if not re.search(f"`{word}[` ]", SCRIPTS)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_section_find_its_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    lost = [
        f"{file}#{anchor}"
        for file, anchor in links
        if anchor not in anchors(page.parent / (file or page.name))
    ]
    assert lost == []

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import troubleboard.web
from troubleboard.config.settings import BUILT_IN_THEMES
from troubleboard.game.awards import Award
from troubleboard.lights import styles
from troubleboard.prompts import catalogues
from troubleboard.prompts.sentences import values_used_by
from troubleboard.sim.script.parsing import parse_script
from troubleboard.table.notices import Refusal
from troubleboard.themes.theme import theme_named
from troubleboard.web.assets import board_json

PAGE = Path(troubleboard.web.__file__).with_name("page")
CATALOGUES = {file.stem: json.loads(file.read_bytes()) for file in catalogues.FOLDER.glob("*.json")}
ENGLISH = CATALOGUES["en"]


def blanks(key, entry):
    """The voice may use each value in the form that its language needs."""
    texts = [entry] if isinstance(entry, str) else entry
    if key.startswith("say."):
        return values_used_by(texts)
    return set(re.findall(r"\{(\w+)\}", entry if isinstance(entry, str) else entry["other"]))


@pytest.mark.parametrize("language", sorted(CATALOGUES.keys() - {"en"}))
def test_a_catalogue_has_every_entry_with_the_same_blanks(language):
    found = {key: blanks(key, entry) for key, entry in CATALOGUES[language].items()}
    assert found == {key: blanks(key, entry) for key, entry in ENGLISH.items()}


def test_every_entry_that_the_page_names_exists():
    files = [PAGE / "index.html", *PAGE.rglob("*.js")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r'(?:say\(|data-text=|data-label=)"([\w.-]+)"', source))
    assert len(named) > 100
    assert named - ENGLISH.keys() == set()


def test_no_script_turns_text_into_markup():
    for file in PAGE.rglob("*.js"):
        assert not re.search(r"(inner|outer|Adjacent)HTML|document\.write", file.read_text("utf-8"))


def test_every_refusal_has_words():
    assert {f"refusal.{refusal.name.lower()}" for refusal in Refusal} <= ENGLISH.keys()


def test_every_house_rule_has_words():
    board = json.loads(board_json(False, "default"))
    for option, words in board["options"].items():
        assert {f"rules.{option}", *(f"inForce.{option}.{word}" for word in words)} <= {*ENGLISH}
    assert board["usualMinutes"].keys() == board["presets"].keys()
    assert {f"rules.preset.{name}" for name in board["presets"]} <= ENGLISH.keys()


def test_every_light_is_in_the_legend_and_has_words():
    board = json.loads(board_json(False, "default"))
    legend = board["holeLights"] | board["dieLights"]
    assert (
        legend.keys()
        == {*get_args(styles.StyleName)}
        == theme_named("default").lights.styles.keys()
    )
    explained = {key.removeprefix("light.") for key in ENGLISH if key.startswith("light.")}
    assert explained == {*legend, "not_best"}


def test_portuguese_has_a_plural_zero():
    for entry in CATALOGUES["pt-BR"].values():
        assert not isinstance(entry, dict) or entry["0"] == entry["other"]


@pytest.mark.parametrize(
    ("language", "other_names"),
    [("en", r"\bbots?\b"), ("pt-BR", r"[Ll]an[çc]|jog\w+ o dado|[Rr]obô|toque na bolha")],
)
def test_a_pop_and_a_computer_each_have_one_name(language, other_names):
    texts = {key: str(entry) for key, entry in CATALOGUES[language].items()}
    assert [key for key, text in texts.items() if re.search(other_names, text)] == []


def test_every_caption_of_the_tour_can_be_translated():
    demos = (PAGE.parents[1] / "sim/simulator/demos").iterdir()
    lines = [line for demo in demos for line in parse_script(demo.read_bytes())]
    captions = {line.arguments[0] for line in lines if line.verb == "caption"}
    assert captions == {text for key, text in ENGLISH.items() if key.startswith("caption.")}


def test_every_award_outcome_and_built_in_rhythm_has_words():
    styles = (
        style for name in BUILT_IN_THEMES for style in theme_named(name).lights.styles.values()
    )
    assert {f"rhythm.{style.rhythm_name}" for style in styles} <= ENGLISH.keys()
    assert {f"award.{award}" for award in get_args(Award)} <= ENGLISH.keys()
    outcomes = (key.replace("say.outcome", "mark") for key in ENGLISH if "say.outcome." in key)
    assert set(outcomes) <= ENGLISH.keys()

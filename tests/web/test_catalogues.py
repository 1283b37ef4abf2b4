import json
import re
from pathlib import Path

import pytest

import troubleboard.web
from troubleboard.lights import styles
from troubleboard.prompts import catalogues
from troubleboard.table.notices import Refusal
from troubleboard.web.assets import list_assets

PAGE = Path(troubleboard.web.__file__).with_name("page")
CATALOGUES = {file.stem: json.loads(file.read_bytes()) for file in catalogues.FOLDER.glob("*.json")}
ENGLISH = CATALOGUES["en"]


def blanks(entry):
    text = entry if isinstance(entry, str) else entry["other"]
    return set(re.findall(r"\{(\w+)\}", text))


@pytest.mark.parametrize("language", sorted(CATALOGUES.keys() - {"en"}))
def test_a_catalogue_has_every_entry_with_the_same_blanks(language):
    found = {key: blanks(entry) for key, entry in CATALOGUES[language].items()}
    assert found == {key: blanks(entry) for key, entry in ENGLISH.items()}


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
    board = json.loads(list_assets(simulator=False)["/board.json"].read())
    for option, words in board["options"].items():
        assert {f"rules.{option}", *(f"inForce.{option}.{word}" for word in words)} <= {*ENGLISH}
    assert board["usualMinutes"].keys() == board["presets"].keys()
    assert {f"rules.preset.{name}" for name in board["presets"]} <= ENGLISH.keys()


def test_every_light_is_in_the_legend_and_has_words():
    board = json.loads(list_assets(simulator=False)["/board.json"].read())
    legend = board["holeLights"] | board["dieLights"]
    effects = [style for style in vars(styles).values() if isinstance(style, styles.Style)]
    assert len(legend) == len(styles.ROLE_STYLES) + len(effects)
    explained = {key.removeprefix("light.") for key in ENGLISH if key.startswith("light.")}
    assert explained == {*legend, "not_best"}


def test_portuguese_has_a_plural_zero():
    for entry in CATALOGUES["pt-BR"].values():
        assert isinstance(entry, str) or entry["0"] == entry["other"]

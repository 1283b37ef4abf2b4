"""The building guide and the hub's silkscreen say what the files and the code say."""

import csv
import json
import re
import runpy

from support.circuit_boards import FILES, Assembly, board, find
from troubleboard.config.settings import Look
from troubleboard.layout.wiring import SECOND_REVISION
from troubleboard.lights.frame import current_ma

ROOT = FILES.parents[1]
GUIDE = (ROOT / "docs/building.md").read_text(encoding="utf-8")


def test_the_page_on_testing_gives_the_computed_figures():
    page = (ROOT / "docs/testing.md").read_text(encoding="utf-8")
    figures = json.loads((FILES / "figures.json").read_text(encoding="utf-8"))
    quoted = [f"{value:g} {name.split('_')[-1]}" for name, value in figures.items()]
    assert [figure for figure in quoted if f" {figure}" not in page] == []


def test_the_guide_gives_each_line_of_the_cost():
    rows = csv.reader((FILES / "costs.csv").read_text(encoding="utf-8").splitlines())
    assert [row for row in rows if f"| {' | '.join(row)} |" not in GUIDE] == []


def test_the_guide_gives_the_limiters_currents():
    dark, white = (current_ma([(level,) * 3] * len(SECOND_REVISION.lights)) for level in (0, 255))
    assert [ma for ma in (dark, Look().budget_ma, white) if f" {ma:,.0f} mA" not in GUIDE] == []


def test_the_guide_and_the_silkscreen_give_the_firmwares_pins():
    firmware = runpy.run_path(str(ROOT / "firmware/troublepico/wiring.py"))
    constants = {"SCLK": "CLOCK", "MISO": "CHAIN", "SHLD": "LOAD", "BTN": "BUTTON", "PWM": "LIGHTS"}
    expected = {net: f"GP{firmware[f'{name}_PIN']}" for net, name in constants.items()}
    silkscreen = " ".join(text[0] for text in find(board("hub"), "gr_text")).replace("\\n", " ")
    assert dict(re.findall(r"(\w+) to (GP\d+)", silkscreen)) == expected
    assert dict(re.findall(r"^\| `(\w+)` \|.*\| (GP\d+) \|", GUIDE, re.M)) == expected


def test_the_guide_gives_the_connectors_pins():
    (header,) = Assembly().named("PI OR PICO")
    rows = re.findall(r"^\| `(\S+)` \| (\d[\d, ]*) \|", GUIDE, re.M)
    listed = {int(pin): name for name, numbers in rows for pin in numbers.split(",")}
    names = {pin: net[-1].removeprefix("/") for pin, net in header.nets.items()}
    assert listed == {pin: name for pin, name in names.items() if "unconnected" not in name}

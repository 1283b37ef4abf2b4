"""Control characters and direction marks, by each way in which a name arrives."""

import json
from contextlib import closing

import pytest

from support.browser_table import VirtualTable
from support.fake_pi_system import trouble
from support.stores import table_on
from troubleboard.cli._common import configured
from troubleboard.config.file import with_toml
from troubleboard.config.settings import Config
from troubleboard.game import events
from troubleboard.sim.script.parsing import ScriptError
from troubleboard.sim.script.replay import Replay
from troubleboard.store.rows import Entry
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference

CONTROLS = "\x00\x1b\x7f\x9b\u061c\u200e\u200f\u202a\u202e\u2066\u2069\u206e"
POSITION = "position red=T5,H,H,H blue=T8,H,H,H turn=red"


def from_a_file(name):
    return with_toml(Config(), f"[names]\nred = {json.dumps(name, ensure_ascii=False)}".encode())


def from_a_flag(name):
    return configured([f"names.red={name}"], None)


@pytest.mark.parametrize("read", [from_a_file, from_a_flag])
@pytest.mark.parametrize("control", CONTROLS.replace("\x7f", "") + "\x85", ids=ascii)
def test_the_owner_is_warned_and_the_name_mended(read, control, caplog):
    assert read(f"An{control}a").names.red == "Ana"
    (warning,) = caplog.messages
    assert warning.startswith("names.red: ")
    assert warning.isprintable()


@pytest.mark.parametrize("read", [from_a_file, from_a_flag])
@pytest.mark.parametrize(
    "name", ["Zoë Ann", "\U0001f469\u200d\U0001f680", "\u2764\ufe0f", "\u0639\u0644\u200c\u0631"]
)
def test_joiners_and_letters_of_any_direction_stay(read, name, caplog):
    assert read(name).names.red == name
    assert caplog.messages == []


@pytest.mark.parametrize("control", CONTROLS, ids=ascii)
def test_a_script_is_refused(control):
    with pytest.raises(ScriptError, match=r"names\.red cannot be .*direction marks"):
        Replay().play(f"set names.red=An{control}a")


def test_a_request_is_refused(tmp_path):
    with VirtualTable(tmp_path) as table:
        answers = [table.post("settings", {"names.red": f"An{each}a"}) for each in CONTROLS]
    assert {answer.status for answer in answers} == {400}


def test_a_stored_preference_is_mended(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.write([], Memory(preferences={"names.red": Preference("Ana\u200f", "")}))
    table = table_on(tmp_path)
    with closing(table.stage):
        assert table.play(POSITION)["names"] == {"red": "Ana"}


def test_a_stored_game_opens_and_prints_no_control(tmp_path):
    table = table_on(tmp_path)
    with closing(table.stage):
        table.play(POSITION)
    with closing(Store(tmp_path)) as store:
        store.write([Entry.now(events.Seated({"red": CONTROLS}))], store.memory)
    table = table_on(tmp_path)
    with closing(table.stage):
        assert table.play("wait 1s")["names"] == {"red": CONTROLS}
    for arguments in (["1"], ["--json"], ["1", "--json"]):
        printed = trouble("games", "--state-dir", tmp_path, *arguments).stdout
        assert "\\u202e" in printed
        assert set(printed).isdisjoint(CONTROLS)

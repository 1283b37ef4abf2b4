import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from troubleboard.cli import _common
from troubleboard.config.file import LARGEST_FILE, ConfigFileError, with_file, with_toml
from troubleboard.config.keys import as_words
from troubleboard.config.settings import Config, SettingError
from troubleboard.config.wiring import WIRING_KEYS
from troubleboard.errors import InputError
from troubleboard.layout.wiring import REFERENCE
from troubleboard.rules import CLASSIC, QUICK

ROOT = Path(__file__).parents[3]
EXAMPLE = (ROOT / "systemd/config.example.toml").read_text(encoding="utf-8")
UNCOMMENTED = re.sub(r"^#(?=\S)", "", EXAMPLE, flags=re.M)
KEYS = [*as_words(Config()), *(f"wiring.{key}" for key in WIRING_KEYS)]
SENSORS = " ".join(REFERENCE.sensors)
SAMPLE = """# Zoë's board
[names]
red = "Zoë"
[lights]
brightness = 0.25
colours = ["blue", "red", "green", "yellow"]
[times]
settle = "0.5s"
[rules]
fill_in_order = false
enter_on = [1, 6]
"""


def loaded(text, encoding="utf-8"):
    return with_toml(Config(), text.encode(encoding))


def test_the_example_shows_every_setting_at_its_default():
    assert loaded(EXAMPLE) == loaded(UNCOMMENTED) == Config()
    tables = tomllib.loads(UNCOMMENTED)
    assert sorted(f"{name}.{key}" for name in tables for key in tables[name]) == sorted(KEYS)


def test_the_reference_page_has_every_setting():
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    parts = dict(re.findall(r"^### `\[(\w+)\]`\n(.*?)(?=^##|\Z)", page, re.M | re.S))
    pairs = (key.split(".") for key in KEYS)
    assert [name for section, name in pairs if f"`{name}`" not in parts[section]] == []
    for example in re.findall(r"```toml\n(.*?)```", page, re.S):
        assert loaded(example) != Config()


def test_a_preset_lies_under_the_single_rules():
    rules = loaded('[rules]\ntries = 3\npegs = 3\npreset = "Quick"\npartners = true').rules
    assert rules == QUICK._replace(tries=3, pegs=3, partners=True)


def test_values_arrive():
    config = loaded(SAMPLE)
    assert (config.names.red, config.lights.brightness, config.times.settle) == ("Zoë", 0.25, 500)
    assert config.lights.colours == ("blue", "red", "green", "yellow")
    assert config.rules == CLASSIC._replace(enter_on=(1, 6))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_editor_will_do(encoding, newline):
    assert loaded(SAMPLE.replace("\n", newline), encoding) == loaded(SAMPLE)


@pytest.mark.parametrize(
    "text",
    [
        re.sub(r'"(.*?)"', "\u201c\\1\u201d", SAMPLE),
        SAMPLE.replace(" = ", "\u00a0=\u00a0"),
        SAMPLE.replace("[lights]", "[Lights]").replace("fill_in_order", "Fill-In-Order"),
        SAMPLE.replace("false", '"no"').replace("[1, 6]", '"1, 6"').replace("0.5s", "500 ms"),
        SAMPLE.rstrip() + "\x1a",
    ],
)
def test_other_spellings_mean_the_same(text):
    assert loaded(text) == loaded(SAMPLE)


def test_a_wiring_may_be_a_list_or_a_string():
    names = [int(name) if name.isdigit() else name.lower() for name in REFERENCE.sensors[::-1]]
    wiring = loaded(f'[wiring]\nsensors = {names}\nlights = "t1, -, P4"\nfull_level = 1').wiring
    assert wiring == type(REFERENCE)(REFERENCE.sensors[::-1], ("T1", "-", "P4"), 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[lights]\nbrightnes = 1", "[lights] setting 'brightnes'; did you mean brightness?"),
        ("[lights]\ncolors = 1", "did you mean colours?"),
        ("[light]\ngamma = 1", "did you mean lights?"),
        ("[board]\nbrightness = 1", "'brightness' belongs under [lights]"),
        ("port = 1", "'port' belongs under [web]"),
        ("rules = 'classic'", "write [rules]"),
        ("[lights]\nbrightness = 50", "lights.brightness cannot be '50'"),
        ("[sound]\nvolume = 50", "use a number from 0 to 1, such as 0.5 for 50%"),
        ("[sound]\nvolume = '50%'", "use a number from 0 to 1"),
        ("[web]\nport = 80.5", "use a whole number from 0 to 65535"),
        ("[rules]\npartners = True", "write partners = true or partners = false, in lower case"),
        ("[mqtt]\ntls = yes", "write tls = true or tls = false"),
        ("[sound]\nvoice = off", "quotes round words"),
        ("[mqtt]\nhost = 'home'", "no setting mqtt.host; set mqtt.broker to the host"),
        ("[mqtt]\nport = 1883", "no setting mqtt.port; set mqtt.broker to the host"),
        ("[speaker]\ndevice = 'hdmi'", "speaker.alsa_device"),
        ("[lights]\nbrightness = nan", "lights.brightness cannot be 'nan'"),
        ("[lights]\nbrightness = 0,5", "line 2"),
        ("[times]\nsettle = 300", "write it as 80ms"),
        ("[times]\nsettle = 300ms", "quotes round words"),
        ("[web]\nport = 1\nport = 2", "line 3, 'port = 2', repeats"),
        ("[web]\nport = 1\nPort = 2", "given twice"),
        ("[web]\nport = 2026-01-01", "web.port must be a number"),
        ('[web]\nhost = "a\\u0000"', "control character"),
        ("[rules]\novershoot = 'stay enter_on=1'", "rules.overshoot cannot be"),
        ("[rules]\npreset = 'quik'", "unknown preset 'quik'; did you mean quick?"),
        ("[rules]\npegs = 5", "rules.pegs cannot be '5'"),
        ("[rules]\nenter_on = [", "ends inside"),
        (f"[wiring]\nsensors = '{SENSORS.replace('T6', 'T5')}'", "T5 twice, as entries 19 and 20"),
        (f"[wiring]\nsensors = '{SENSORS.replace('T6', 'T5')}'", "did you mean T6?"),
        (f"[wiring]\nsensors = '{SENSORS.replace('T6', 'T66')}'", "'T66'"),
        ("[wiring]\nlights = [[1]]", "must be a list of names"),
        ("[wiring]\nfull_level = 'low'", "must be 0"),
        ("a = " + "[\n" * 5000, "nest too deeply"),
        ("a" + ".a" * 5000 + " = 1", "line 1 is over"),
        ("[a" + ".a" * 400 + "]", "line 1 names no setting"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(InputError, match=re.escape(words)) as refusal:
        loaded(text)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("value", ["true", "false"])
def test_no_text_is_ever_made_of_a_boolean(value):
    for key in as_words(Config()):
        with suppress(InputError):
            assert as_words(loaded(f"{key} = {value}"))[key] != value, key


@pytest.mark.parametrize(
    ("value", "prefix"),
    [("true", "homeassistant"), ("'yes'", "homeassistant"), ("false", ""), ("'ha'", "ha")],
)
def test_discovery_is_a_switch_or_a_prefix(value, prefix):
    assert loaded(f"[mqtt]\ndiscovery = {value}").mqtt.discovery == prefix


_VALUES = st.recursive(
    st.one_of(
        st.integers().map(str),
        st.floats().map(str),
        st.sampled_from(["true", "'T5'", "'1s'", "1979-05-27", "07:32:00", "{}", "0x" + "f" * 900]),
        st.text(max_size=8).map(lambda text: f"'{text}'"),
    ),
    lambda values: st.lists(values, max_size=4).map(lambda items: f"[{', '.join(items)}]"),
    max_leaves=5,
)


@settings(max_examples=120)
@given(st.binary(max_size=40) | st.builds("{} = {}".format, st.sampled_from(KEYS), _VALUES))
def test_anything_loads_or_is_refused_in_one_line(data):
    try:
        outcome = with_toml(Config(), data if isinstance(data, bytes) else data.encode())
    except InputError as error:
        outcome = str(error).splitlines()
    assert isinstance(outcome, Config) or len(outcome) == 1


def test_a_file_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "big").write_bytes(b"\n" * (LARGEST_FILE + 1))
    for path in (tmp_path / "big", tmp_path / "missing", tmp_path):
        with pytest.raises(ConfigFileError, match=re.escape(str(path))):
            with_file(Config(), path)


def test_options_beat_the_file_which_beats_the_installer(tmp_path):
    (tmp_path / "installer.toml").write_text("[web]\nhost = '0.0.0.0'\nport = 1")
    (tmp_path / "config.toml").write_text("[web]\nport = 2\n[lights]\ngamma = 2\nbrightness = 1")
    config = _common.configured(
        ["gamma=3"], None, tmp_path / "config.toml", computers=["Blue=strong"], host=None
    )
    assert (config.web.host, config.web.port) == ("0.0.0.0", 2)
    assert (config.lights.gamma, config.lights.brightness) == (3, 1)
    assert config.computers.blue == "strong"


def test_a_pin_used_twice_is_refused(tmp_path):
    (tmp_path / "config.toml").write_text("[board]\nbutton_pin = 25")
    with pytest.raises(SettingError, match=r"GPIO25 is taken by board\.load_pin; set board\.but"):
        _common.configured([], None, tmp_path / "config.toml")


def test_the_systems_file_comes_before_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr(_common, "SERVICE_CONFIG_DIR", tmp_path / "etc")
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "home")
    assert _common.default_config_file() is None
    for name in ("home/config.toml", "etc/installer.toml", "etc/config.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
        assert _common.default_config_file() == tmp_path / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("password", ["c8€ä%ä5aaX", "£€4XY5£€&$", "€ß%fd€%3e9"])
def test_a_password_that_looks_like_no_language_is_read_as_typed(tmp_path, password, encoding):
    path = tmp_path / "config.toml"
    path.write_text(f'[mqtt]\npassword = "{password}"\n', encoding=encoding)
    assert with_file(Config(), path).mqtt.password == password

"""A family's own theme: the recipe, and all the ways in which one can be wrong."""

import io
import json
import shutil
import struct
import wave
from math import sin
from pathlib import Path

import pytest

from support.browser_table import VirtualTable
from support.fake_pi_system import trouble
from support.room import Room
from troubleboard.themes.sounds import PEAK, length_ms, samples_of
from troubleboard.themes.theme import load_theme, theme_named

RECIPE = Path(__file__).parents[1] / "docs/recipes/our_theme"
CAPTURE = "position red=T5,H blue=T8,H turn=red\npop 3\nwait 1s"
CAPTURING = "lift T8\nplace BH2\nlift T5\nplace T8\nwait 3s"


def write_wav(path, seconds=1.0, rate=48_000, channels=2, width=3):
    """Quiet, as a phone's recording is."""
    path.parent.mkdir(exist_ok=True)
    tone = [round(2 ** (8 * width - 5) * sin(n / 16)) for n in range(100)]
    cycle = b"".join(level.to_bytes(width, "little", signed=True) * channels for level in tone)
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, width, rate, 0, "NONE", ""))
        file.writeframes(cycle * round(seconds * rate / 100))


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(RECIPE, tmp_path / "ours")
    write_wav(folder / "en/Back you go!.WAV")
    write_wav(folder / "effects/capture.wav", 0.3)
    return folder


def test_the_recipe_plays_its_own_rhythm_colour_and_recordings(folder, caplog):
    room = Room(f"set theme={folder}\n{CAPTURE}")
    reds = [room.table.play("wait 50ms")["glow"]["T5"][0] for _ in range(30)]
    assert sum(level < 110 for level in reds) >= 10
    assert room.table.stage.state()["pixels"]["T8"][2] > 0
    room.hears(CAPTURING)
    (speech,) = [each for each in room.speeches if each.line.prompt.key == "captured"]
    assert speech.utterance.text == "Back you go!"
    assert [(it.path.name, it.ms) for it in speech.utterance.recordings] == [
        ("Back you go!.WAV", 1000)
    ]
    assert room.sounds[-1].path == folder / "effects/capture.wav"
    assert caplog.messages == []


def test_the_page_gets_the_same_theme_and_no_other_file(folder, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table:
        table.act(f"set theme={folder}")
        board = json.loads(table.request("/board.json").text)
        assert board["holeLights"]["movable"]["period"] == 1500
        with wave.open(io.BytesIO(table.request("/sounds/en/back-you-go").body)) as file:
            assert file.getnframes() == pytest.approx(22_050, abs=5)
        assert table.request("/sounds/en/red-your-turn").getheader("Content-Type") == "audio/mpeg"
        for path in ("en/..%2Ftheme.toml", "..%2F/theme.toml", "en/lengths.json", "no.wav"):
            assert table.request(f"/sounds/{path}").status == 404
        (folder / "effects/capture.wav").unlink()
        assert table.request("/sounds/capture.wav").status == 503
        assert table.post("settings", {"lights.theme": str(folder)}).status == 400
        assert table.post("settings", {"lights.theme": "calm"}).status == 200


@pytest.mark.parametrize(
    ("rate", "channels", "width"), [(8000, 1, 2), (44_100, 2, 2), (96_000, 1, 4)]
)
def test_a_wav_of_any_kind_is_played_at_the_voices_level(folder, rate, channels, width):
    write_wav(folder / "effects/win.wav", 0.5, rate, channels, width)
    clip = samples_of(load_theme(str(folder)).effects["win"])
    assert length_ms(clip) == pytest.approx(500, abs=2)
    assert max(clip) == pytest.approx(0.6 * PEAK, rel=0.02)


def test_a_wav_of_floats_is_played_too(folder):
    data = struct.pack("<4410f", *(0.1 * sin(n / 9) for n in range(4410)))
    head = struct.pack(
        "<4sI2H2I2H4sI", b"fmt ", 16, 3, 1, 44_100, 176_400, 4, 32, b"data", len(data)
    )
    wav = b"RIFF" + struct.pack("<I", 4 + len(head) + len(data)) + b"WAVE" + head + data
    (folder / "effects/pop.wav").write_bytes(wav)
    assert load_theme(str(folder)).effects["pop"].ms == pytest.approx(100, abs=2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[lights", "theme.toml: cannot read line 1"),
        ("[light]", "unknown table 'light'; did you mean lights?"),
        ("lights = 3", "write [lights] above its keys"),
        ("[lights]\nlifts = {}", "did you mean lift?"),
        ("[lights]\nlift = 1", "write [lift]"),
        ("[lights.lift]\nspeed = 1", "lights.lift: Object contains unknown field speed"),
        ("[lights.lift]\nhigh = 2", "lights.lift: Expected float <= 1.0 in high"),
        ("[lights.lift]\nhigh = nan", "lights.lift: Expected float"),
        ("[lights.lift]\nrhythm = 'blinc'", "did you mean blink?"),
        ("[lights.lift]\nperiod = 'soon'", "lights.lift: cannot read the time"),
        ("[lights.lift]\nperiod = '0'", "cannot have that period"),
        ("[lights.lift]\nperiod = '300ms'", "lights.lift flashes more than 3 times a second"),
        ("[rhythms]\nfill = [0, 1, 0, 1, 0, 1, 0, 1, 0]", "lights.place flashes more than 3"),
        ("[rhythms]\nnew = [1]", "rhythms.new"),
        ("[palettes.pastel]", "use one of standard, colour-blind"),
        ("[palettes.standard]\nred = 'red'", "palettes.standard.red cannot be 'red'"),
        ("[palettes.standard]\nred = '#000000'", "write a colour"),
        ("[palettes.standard]\npurple = '#800080'", "unknown colour 'purple'"),
        ("[effects]\npop = [[0, 900000, 440]]", "effects.pop"),
        ("[sentences.fr]", "unknown language 'fr'"),
        ("[sentences.en]\nturns = 'Go'", "did you mean turn?"),
        ("[sentences.en]\nturn = []", "write its words in quotes"),
        ("[sentences.en]\nturn = '{die}'", "the sentence turn has no blank {die}"),
        ("[sentences.en]\nturn = '{you.__class__}'", "there is no recording of"),
        ("[sentences.en]\nremark.first = '{remark}'", "has no blank {remark}"),
        ("[sentences.en]\nturn.again = 'Hop it, {you}!'", "add en/hop-it-blue.wav"),
    ],
)
def test_a_bad_theme_is_named_and_the_default_plays(tmp_path, caplog, text, words):
    (tmp_path / "theme.toml").write_text(text)
    theme = theme_named(str(tmp_path))
    (message,) = caplog.messages
    assert message.startswith(f"Playing with the default theme: the theme {tmp_path}: ")
    assert words in message
    assert theme.effects == load_theme("default").effects


@pytest.mark.parametrize(
    ("name", "seconds", "words"),
    [
        ("effects/captur.wav", 1, "did you mean capture?"),
        ("en/red your tern.wav", 1, "did you mean red-your-turn?"),
        ("effects/win.wav", 16, "win.wav is over 15 s long"),
        ("effects/win.wav", None, "save it as WAV"),
        ("effects/win.m4a", None, "save it as WAV"),
    ],
)
def test_so_is_a_bad_recording(folder, caplog, name, seconds, words):
    if seconds:
        write_wav(folder / name, seconds, 8000, 1, 2)
    else:
        (folder / name).write_bytes(b"RIFF")
    room = Room(f"set theme={folder}\n{CAPTURE}\n{CAPTURING}")
    assert [words in message for message in caplog.messages] == [True]
    assert "Red has sent Blue Home!" in [speech.utterance.text for speech in room.speeches]


def test_doctor_names_a_theme_that_is_not_there():
    checks = json.loads(trouble("doctor", "--sim", "--json", "--set=theme=clam").stdout)["checks"]
    (check,) = [each for each in checks if each["name"] == "theme"]
    assert check["status"] == "warn"
    assert "default, calm or the full path of a folder" in str(check)


def test_a_theme_whose_orange_is_not_orange_has_its_lights_named_by_rhythm(tmp_path):
    (tmp_path / "theme.toml").write_text("[palettes.standard]\norange = '#8000ff'")
    room = Room(f"set theme={tmp_path}\nposition red=T5,H blue=T8,H turn=red\nwait 9s")
    sentences, _ = room.hears("place T20 green\nwait 3s")
    assert sentences == ["Lift the peg at the light that flashes fast."]


def test_the_calm_theme_leaves_out_the_chase_and_the_teasing():
    room = Room(f"set theme=calm\n{CAPTURE}\nlift T8\nplace BH2\nlift T5\nplace T8\nwait 300ms")
    assert not any("T6" in room.table.play("wait 50ms")["pixels"] for _ in range(30))
    room.hears("position red=T5,H blue=T8,H turn=red\npop 2\nlift T5\nplace T7\nwait 9s")
    assert "nearMiss" not in [speech.line.prompt.key for speech in room.speeches]
    assert room.hears("pop 1\nwait 1s")[0] == ["Blue has rolled 1."]

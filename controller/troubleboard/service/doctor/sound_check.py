"""Trying the theme, the speaker and the voice, for `doctor` and `selftest`."""

from array import array
from contextlib import closing
from typing import Final

from troubleboard.config.settings import BUILT_IN_THEMES, Config
from troubleboard.files import typed_path
from troubleboard.service import unit
from troubleboard.service.doctor import Verdict, refused
from troubleboard.sound.alsa import device_name, play_whole, turn_up
from troubleboard.sound.clips import Mixer
from troubleboard.sound.piper import Piper
from troubleboard.themes.file import ThemeError
from troubleboard.themes.sounds import RATE, Clip, SoundError, samples_of
from troubleboard.themes.theme import DEFAULT_THEME, Theme, load_theme

_HIDDEN_FROM_THE_SERVICE: Final = ("/home", "/root", "/tmp")


def check_sound(config: Config, aloud: bool) -> dict[str, Verdict]:
    """Try the theme, the speaker and the voice. A lack is at most a warning."""
    verdict, theme = _theme(config.lights.theme)
    if not config.sound.limited_volume:
        silent = Verdict("skip", "sound.volume is 0")
        return {"theme": verdict, "speaker": silent, "voice": silent}
    voice, sentence = _voice(config, theme)
    mixer, device = Mixer(), device_name(config.speaker)
    mixer.play(samples_of(theme.effects["placed"]) + sentence, config.sound.limited_volume)
    turn_up(device, config.speaker)
    speaker = Verdict("ok", f"{device} takes sound")
    try:
        play_whole(
            device, mixer.take(mixer.samples_left) if aloud else array("h", [0] * (RATE // 10))
        )
    except SoundError as error:
        is_wanted = device != "default" or config.speaker.alsa_device
        needless = Verdict("skip", f"{error.cause}; a game needs none")
        speaker = refused(error, "warn") if is_wanted else needless
    return {"theme": verdict, "speaker": speaker, "voice": voice}


def _theme(name: str) -> tuple[Verdict, Theme]:
    try:
        theme = load_theme(name)
    except ThemeError as error:
        return refused(error, "warn"), load_theme(DEFAULT_THEME)
    hidden = None if name in BUILT_IN_THEMES else _hidden(name, "the theme's folder")
    return hidden or Verdict("ok", name), theme


def _voice(config: Config, theme: Theme) -> tuple[Verdict, Clip]:
    language = config.sound.language
    if config.sound.voice == "off":
        return Verdict("skip", "sound.voice is off"), array("h")
    text = theme.catalogue(language)["test"][0]
    try:
        if model := config.speaker.piper_voice(language):
            with closing(Piper(typed_path(model))) as piper:
                hidden = _hidden(model, "the voice's two files")
                return hidden or Verdict("ok", piper.name), piper.speak(text)
        recording = theme.recording(language, text)
        return Verdict("ok", f"recorded, in {language}"), samples_of(recording or ())
    except SoundError as error:
        return refused(error, "warn"), array("h")


def _hidden(setting: str, what: str) -> Verdict | None:
    path = typed_path(setting).resolve()
    if unit.is_installed() and any(map(path.is_relative_to, _HIDDEN_FROM_THE_SERVICE)):
        remedy = f"move {what} to /etc/troubleboard, and name it there"
        return Verdict("warn", f"the service cannot see {path}", remedy)
    return None

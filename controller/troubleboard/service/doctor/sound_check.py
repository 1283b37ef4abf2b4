"""Trying the speaker and the voice, for `doctor` and `selftest`."""

from array import array
from contextlib import closing
from typing import Final

from troubleboard.config.settings import Config
from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.service import unit
from troubleboard.service.doctor import Verdict, refused
from troubleboard.sound.alsa import device_name, play_whole, turn_up
from troubleboard.sound.clips import RATE, Clip, Mixer
from troubleboard.sound.effects import effect_clip
from troubleboard.sound.engines import model_path, open_engine
from troubleboard.sound.output import SoundError

_HIDDEN_FROM_THE_SERVICE: Final = ("/home", "/root", "/tmp")


def check_sound(config: Config, aloud: bool) -> dict[str, Verdict]:
    """Try the speaker and the voice. A lack is only a warning, and only if sound seems wanted."""
    if not config.sound.volume:
        return dict.fromkeys(("speaker", "voice"), Verdict("skip", "sound.volume is 0"))
    voice, sentence = _voice(config)
    mixer, device = Mixer(), device_name(config.speaker)
    mixer.play(effect_clip("win") + sentence, config.sound.volume)
    turn_up(device, config.speaker)
    try:
        play_whole(
            device, mixer.take(mixer.samples_left) if aloud else array("h", [0] * (RATE // 10))
        )
    except SoundError as error:
        if device != "default" or config.speaker.alsa_device:
            return {"speaker": refused(error, "warn"), "voice": voice}
        if voice.status == "warn" and not config.speaker.piper_voice(config.sound.language):
            voice = Verdict("skip", voice.detail)
        return {"speaker": Verdict("skip", f"{error.cause}; a game needs none"), "voice": voice}
    return {"speaker": Verdict("ok", f"{device} takes sound"), "voice": voice}


def _voice(config: Config) -> tuple[Verdict, Clip]:
    language = config.sound.language
    if config.sound.voice == "off":
        return Verdict("skip", "sound.voice is off"), array("h")
    try:
        with closing(open_engine(config.speaker, language)) as engine:
            sentence = engine.speak(load_catalogue(language)["say.test"])
    except SoundError as error:
        return refused(error, "warn"), array("h")
    model = config.speaker.piper_voice(language)
    if model and unit.is_installed():
        path = model_path(model).resolve()
        if any(map(path.is_relative_to, _HIDDEN_FROM_THE_SERVICE)):
            remedy = "move the voice's two files to /etc/troubleboard, and name it there"
            return Verdict("warn", f"the service cannot see {path}", remedy), sentence
    return Verdict("ok", engine.name), sentence

"""The settings for sound: what is heard, and the computer's means of playing it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Language = Literal["en", "pt-BR"]


class SoundSettings(Struct, frozen=True):
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.75
    voice: Literal["all", "help", "off"] = "all"
    language: Language = "en"


class SpeakerSettings(Struct, frozen=True):
    alsa_device: str = ""  # empty for a Pi's USB speaker, or else ALSA's default
    piper_en: str = ""
    piper_pt_br: str = ""

    def piper_voice(self, language: Language) -> str:
        """The path of a voice's model, or nothing for espeak-ng."""
        return {"en": self.piper_en, "pt-BR": self.piper_pt_br}.get(language, "")

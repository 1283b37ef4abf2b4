"""An ALSA device, through aplay. In a process of its own, a device that hangs holds nothing up."""

import os
import subprocess
import time
from contextlib import suppress
from typing import Final

from troubleboard.boards import machine
from troubleboard.config.settings import SpeakerSettings
from troubleboard.themes.sounds import RATE, Clip, SoundError, length_ms

# A device is taken to be stuck when this much, about 0.7 s, is waiting for it.
_PIPE_BYTES: Final = 32_768
_PATIENCE_SECONDS: Final = 5
# While a small Pi boots, aplay may take this long to begin reading.
STARTING_SECONDS: Final = 5.0
_USB: Final = "plughw:"
# The controls of a USB speaker that alsa-utils' init/default may lower. Each card has one or two.
_TURNED_DOWN_BY_ALSA: Final = ("Master", "PCM", "Speaker", "Headphone", "Line Out", "DAC")
_REMEDY: Final = (
    "plug in a USB speaker, set speaker.alsa_device to a name from `aplay -L`, "
    "or set sound.volume to 0"
)


def device_name(settings: SpeakerSettings) -> str:
    """A Pi's default is its HDMI or headphone socket, even with a USB speaker plugged in."""
    if settings.alsa_device or not machine.is_pi():
        return settings.alsa_device or "default"
    cards = sorted(usb.parent for usb in (machine.ROOT / "proc/asound").glob("card[0-9]*/usbid"))
    speakers = (card.name.removeprefix("card") for card in cards if (card / "pcm0p").exists())
    return next((f"{_USB}{number}" for number in speakers), "default")


def turn_up(device: str, settings: SpeakerSettings) -> None:
    """ALSA sets a new card to -20 dB. A device that the owner has named keeps the owner's level."""
    if settings.alsa_device or not device.startswith(_USB):
        return
    lines = "".join(f"sset '{name}' playback 100% unmute\n" for name in _TURNED_DOWN_BY_ALSA)
    command = ["amixer", "--quiet", f"--device=hw:{device.removeprefix(_USB)}", "--stdin"]
    with suppress(OSError, subprocess.TimeoutExpired):  # A quiet speaker is better than none.
        subprocess.run(
            command, input=lines.encode(), capture_output=True, timeout=_PATIENCE_SECONDS
        )


def _command(device: str) -> list[str]:
    """It starts with the first 10 ms, and not as usual when its buffer is full."""
    return [
        *("aplay", "--quiet", f"--device={device}", "--file-type=raw", "--format=S16_LE"),
        *("--channels=1", f"--rate={RATE}"),
        *("--period-time=10000", "--buffer-time=160000", "--start-delay=1"),
    ]


def _cannot_run(error: OSError) -> SoundError:
    return SoundError(f"aplay cannot be run ({error.strerror})", "on Linux, install alsa-utils")


def _refused(device: str, stderr: bytes) -> SoundError:
    last_line = stderr.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")
    reason = last_line.rpartition(": ")[2] or "aplay has ended"
    return SoundError(f"the speaker {device!r} does not play ({reason})", _REMEDY)


def _stuck(device: str) -> SoundError:
    return SoundError(f"the speaker {device!r} has stopped taking sound", "plug it in again")


def play_whole(device: str, clip: Clip) -> None:
    """It waits until the clip has been played. Raises SoundError."""
    patience = length_ms(clip) / 1000 + _PATIENCE_SECONDS
    try:
        done = subprocess.run(
            _command(device), input=clip.tobytes(), capture_output=True, timeout=patience
        )
    except OSError as error:
        raise _cannot_run(error) from None
    except subprocess.TimeoutExpired:
        raise _stuck(device) from None
    if done.returncode:
        raise _refused(device, done.stderr)


class Stream:
    """It stays open between sounds, since aplay takes too long to start. It never waits."""

    def __init__(self, device: str) -> None:
        """Raises SoundError."""
        self.device, pipe = device, subprocess.PIPE
        try:
            self._player = subprocess.Popen(
                _command(device), bufsize=0, stdin=pipe, stderr=pipe, pipesize=_PIPE_BYTES
            )
        except OSError as error:
            raise _cannot_run(error) from None
        assert self._player.stdin
        assert self._player.stderr
        self._samples, self._messages = self._player.stdin, self._player.stderr
        self._last_message, self._written = b"", 0
        self._started_by = time.monotonic() + STARTING_SECONDS
        for each in (self._samples, self._messages):
            os.set_blocking(each.fileno(), False)

    @property
    def has_played(self) -> bool:
        return self._written > 2 * _PIPE_BYTES

    def write(self, clip: Clip) -> None:
        """Raises SoundError."""
        # aplay reports each silence as an underrun, and would stop once that pipe was full.
        self._last_message = self._messages.read() or self._last_message
        try:
            self._written += os.write(self._samples.fileno(), clip)
        except BlockingIOError:
            if self.has_played or time.monotonic() > self._started_by:
                raise _stuck(self.device) from None
        except OSError:
            raise _refused(self.device, self._messages.read() or self._last_message) from None

    def close(self) -> None:
        self._player.kill()
        with suppress(subprocess.TimeoutExpired):
            self._player.wait(1)
        self._samples.close()
        self._messages.close()

"""What Raspberry Pi Imager has left on a card, and how to have the Pi run our hook beside it."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Final

from troubleboard.build import shipped_folder
from troubleboard.card.files import FOLDER, HOSTNAME_FILE, LOG_FILE
from troubleboard.errors import InputError
from troubleboard.files import replacing

_HOOK: Final = f"/boot/firmware/{FOLDER}/systemd/card/hook.sh"
# A runcmd here would be lost to the one in Imager's user-data. A boothook is not.
_VENDOR_DATA: Final = f"""#cloud-boothook
#!/bin/sh
hook="${{TROUBLE_ROOT:-}}{_HOOK}"
[ ! -f "$hook" ] || sh "$hook"
""".encode()
_IN_FIRSTRUN: Final = f'sh "${{TROUBLE_ROOT:-}}{_HOOK}" --at-next-boot\n'.encode()
# Bookworm cuts firstrun.sh off at this line.
_END_OF_FIRSTRUN: Final = re.compile(rb"^.*rm.*firstrun\.sh\r?$", re.MULTILINE)
# The Pi boots as ever, whatever becomes of the hook, which takes these words out again.
_IN_CMDLINE: Final = (
    f" systemd.run={_HOOK} systemd.run_success_action=none systemd.run_failure_action=none"
    " systemd.unit=graphical.target systemd.wants=kernel-command-line.service"
).encode()
_HOSTNAME: Final = re.compile(rb"(?:^hostname:|set_hostname) +[\"']?([A-Za-z0-9-]+)", re.MULTILINE)
_WIFI: Final = re.compile(rb"^ *wifis:|set_wlan|wpa_supplicant", re.MULTILINE)
_WRITE_IT_AGAIN: Final = (
    "have Raspberry Pi Imager write Raspberry Pi OS Lite (64-bit), with a hostname, user and Wi-Fi"
)


class CardError(InputError):
    """A folder that must be left alone."""


class BootPartition:
    """Making one only reads. It raises CardError for a folder that is not recognised."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.ours = folder, folder / FOLDER
        self.is_used = self._has(f"{FOLDER}/{LOG_FILE}") or self._has(
            "config.txt.before-troubleboard"
        )
        self._check_system()
        self.changes = self._hooks()
        block = (shipped_folder("systemd") / "boot-block.txt").read_bytes()
        if block.splitlines()[0] not in (config := self._read("config.txt")):
            # With SPI on and the clock fixed from the start, the first boot can use the lights.
            self.changes["config.txt"] = config + b"\n" * (config[-1:] != b"\n") + block

    @property
    def hostname(self) -> str | None:
        """As the Pi last told it, or else as it was given to Imager."""
        given = _HOSTNAME.search(self._read("user-data") + b"\n" + self._read("firstrun.sh"))
        name = self._read(f"{FOLDER}/{HOSTNAME_FILE}").strip() or (given[1] if given else b"")
        return name.decode(errors="replace").lower() or None

    @property
    def lacks_wifi(self) -> bool:
        settings = self._read("network-config") + b"\n" + self._read("firstrun.sh")
        return not self.is_used and not _WIFI.search(settings)

    def add_hooks(self) -> None:
        for name, content in self.changes.items():
            with replacing(self.folder / name) as draft:
                draft.write(content)
                with suppress(OSError):  # A new file has no mode to keep, and FAT has none at all.
                    shutil.copymode(self.folder / name, draft.name)

    def _check_system(self) -> None:
        if not (self._has("config.txt") and self._has("cmdline.txt")):
            raise CardError(
                f"{self.folder} is not a Raspberry Pi's boot partition",
                "put the card in again after Imager has written it, and name the drive bootfs",
            )
        if self._has("kernel.img") or self._has("kernel7.img"):
            raise CardError("the card has a 32-bit system", _WRITE_IT_AGAIN)
        if self._has("vmlinuz") or self._has("current") or self._has("rpi-preseed.toml"):
            raise self._not_recognised()

    def _hooks(self) -> dict[str, bytes]:
        """The files to change, each with its new content."""
        cmdline, firstrun = self._read("cmdline.txt").rstrip(), self._read("firstrun.sh")
        if self._has(f"{FOLDER}/{LOG_FILE}"):  # Our unit has run, and runs at every boot.
            return {}
        if firstrun and b"firstrun.sh" in cmdline:
            if not (end := _END_OF_FIRSTRUN.search(firstrun)):
                raise self._not_recognised()
            before, after = (
                firstrun[: end.start()].removesuffix(_IN_FIRSTRUN),
                firstrun[end.start() :],
            )
            return {"firstrun.sh": before + _IN_FIRSTRUN + after}
        has_cloud_init = self._has("user-data") and self._has("meta-data")
        # Imager's instance id has cloud-init read the card only at the boot that also resizes it.
        has_booted = b"ds=nocloud;i=" in cmdline and b"resize" not in cmdline.split()
        hooks = {}
        if has_cloud_init and not self.is_used:
            if self._read("vendor-data") not in (b"", _VENDOR_DATA):
                raise CardError("the card has a vendor-data of its own", "move that into user-data")
            hooks["vendor-data"] = _VENDOR_DATA
        if self.is_used or (has_cloud_init and has_booted):
            hooks["cmdline.txt"] = cmdline.replace(_IN_CMDLINE, b"") + _IN_CMDLINE + b"\n"
        if not hooks:
            raise self._not_recognised()
        return hooks

    def _not_recognised(self) -> CardError:
        return CardError(f"{self.folder} has no first boot that this can add to", _WRITE_IT_AGAIN)

    def _has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def _read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes() if self._has(name) else b""

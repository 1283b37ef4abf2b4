"""A scratch root for the installer. Its PATH has no command that could change this machine."""

import shutil
import subprocess
import sys
from pathlib import Path

from support.fake_pi_commands import Commands
from troubleboard.config.file import with_file
from troubleboard.config.settings import Config

SYSTEMD = Path(__file__).parents[2] / "systemd"
HARMLESS = (
    *("awk", "cat", "chmod", "cmp", "dirname", "grep", "ln", "ls", "mkdir", "mktemp"),
    *("mv", "readlink", "rm", "rmdir", "sed", "tr"),
)
MODELS = {
    "zero-2-w": "raspberrypi,model-zero-2-w\0brcm,bcm2837\0",
    "3": "raspberrypi,3-model-b-plus\0brcm,bcm2837\0",
    "4": "raspberrypi,4-model-b\0brcm,bcm2711\0",
    "5": "raspberrypi,5-model-b\0brcm,bcm2712\0",
}
STOCK_BOOT = "#dtparam=spi=on\ndtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host\n"
BOOT = "boot/firmware/config.txt"
CONFIG = "etc/troubleboard/config.toml"
UNIT = "etc/systemd/system/trouble.service"
DROP_IN = f"{UNIT}.d/pwm.conf"

# pip, which makes the command and notes the extras that it was asked for.
PIP = """
for project; do :; done
echo "${project##*[}" >"${0%/*}/extras"
cat "$FAKES/venv/trouble" >"${0%/*}/trouble"
chmod +x "${0%/*}/trouble"
"""


class Card:
    """A freshly flashed Raspberry Pi OS."""

    def __init__(self, folder, model="4"):
        self.root = folder / "a root"
        self.commands = commands = Commands(folder / "bin", HARMLESS)
        for name in ("apt-get", "chown", "groupadd", "runuser", "sync", "udevadm", "usermod"):
            commands.add(name)
        commands.add("id", "echo 0")
        commands.add("hostname", "echo pi")
        commands.add("dpkg", "echo arm64")
        is_installed = 'grep -q "^apt-get.* $2" "$FAKES/log"'
        commands.add("dpkg-query", f"{is_installed} && echo Status: install ok installed")
        commands.add("useradd")
        maker = '[ "$1" = group ] && add=groupadd || add=useradd'
        commands.add("getent", f'{maker}; grep -q "^$add.* $2$" "$FAKES/log"')
        commands.add("python", PIP, commands.folder / "venv")
        commands.add("trouble", folder=commands.folder / "venv")
        copy = 'cat "$FAKES/venv/python" >"$3/bin/python"; chmod +x "$3/bin/python"'
        make = f'mkdir -p "$3/bin"; {copy}'
        real = f'exec "{sys.executable}" -S "$@"'
        commands.add(
            "python3", f"case $1 in -I) {real} ;; -m) {make} ;; esac", self.root / "usr/bin"
        )
        self.write("proc/device-tree/compatible", MODELS[model])
        self.write(BOOT, STOCK_BOOT)
        self.fresh = self.files()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def files(self):
        return {
            str(path.relative_to(self.root)): (
                str(path.readlink()) if path.is_symlink() else path.read_bytes().decode()
            )
            for path in self.root.rglob("*")
            if path.is_symlink() or not path.is_dir()
        }

    def install(self, *options, shell="sh", status=0):
        names = {"PATH": self.commands.folder, "TROUBLE_ROOT": self.root, "SUDO_USER": "maker"}
        command = [shutil.which(shell), SYSTEMD / "install.sh", *options]
        result = subprocess.run(command, env=names, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        assert len(result.stderr.splitlines()) == (status > 0), result.stderr
        return result.stdout + result.stderr

    def reboot(self):
        shutil.rmtree(self.root / "run", ignore_errors=True)
        self.write("dev/spidev0.1", "")

    def config(self):
        return with_file(Config(), self.root / CONFIG)

    def boot_settings(self, *filters):
        """config.txt as the firmware of a Pi that matches these filters reads it."""
        settings, applies = [], True
        for line in self.files()[BOOT].splitlines():
            if line.startswith("["):
                applies = line in ("[all]", *filters)
            elif applies and line and not line.startswith("#"):
                settings.append(line)
        return settings

"""A scratch root for the installer. Its PATH has no command that could change this machine."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support.fake_pi_commands import Commands
from troubleboard.config.file import with_file
from troubleboard.config.settings import Config

SYSTEMD = Path(__file__).parents[2] / "systemd"
HARMLESS = (
    *("awk", "cat", "chmod", "cmp", "dirname", "grep", "ln", "ls", "mkdir", "mktemp"),
    *("cp", "date", "flock", "mv", "readlink", "rm", "rmdir", "sed", "sh", "sha256sum", "tr"),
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
OPT = "opt/troubleboard"
STORE = "var/lib/troubleboard/games.sqlite3"
LOG = "var/log/troubleboard-install.log"

# A flawed version migrates the store before it fails.
SYSTEMCTL = f"""
flaw=sound
[ ! -f "$TROUBLE_ROOT/{OPT}/current/flaw" ] || read -r flaw <"$TROUBLE_ROOT/{OPT}/current/flaw"
case " $* " in
  *" is-enabled "*) [ -f "$TROUBLE_ROOT/{UNIT}" ] ;;
  *" is-active "*) read -r state <"$FAKES/state"; [ "$state" = active ] ;;
  *" show "*) [ "$flaw" != "crashes soon" ] || echo $$ ;;
  *" stop "* | *" disable "*) echo inactive >"$FAKES/state" ;;
  *" start "*"trouble.service ")
    [ "$flaw" = sound ] || rm -f "$TROUBLE_ROOT/{STORE}"
    [ "$flaw" = sound ] || echo migrated >"$TROUBLE_ROOT/{STORE}"
    [ "$flaw" != "does not start" ] && echo active >"$FAKES/state" ;;
esac
"""
PYTHON = f"""
case $1:$2 in
  -I:*/page_answers.py) ! grep -qs "no page" "$TROUBLE_ROOT/{OPT}/current/flaw" ;;
  -I:*) exec "{sys.executable}" -S "$@" ;;
  -m:*) mkdir -p "$3/bin"; cp "$FAKES/venv/python" "$3/bin/python" ;;
  -c:*print*) echo 3.11 ;;
esac
"""
# pip, which makes the command and notes the extras that it was asked for.
PIP = """
[ "$1" != -c ] || { echo 9.9; exit; }
[ ! -f "$FAKES/flaw" ] || cp "$FAKES/flaw" "${0%/*}/../flaw"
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
        for name in ("journalctl", "sleep", "systemd-run"):
            commands.add(name)
        commands.add("systemctl", SYSTEMCTL)
        commands.add("install", 'shift 6; cp "$@"')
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
        commands.add("python3", PYTHON, self.root / "usr/bin")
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
            if (path.is_symlink() or not path.is_dir()) and path.suffix not in (".lock", ".png")
        }

    def run(self, *words, shell="sh", status=0):
        names = {"PATH": self.commands.folder, "TROUBLE_ROOT": self.root, "SUDO_USER": "maker"}
        command = [shutil.which(shell), *words]
        result = subprocess.run(command, env=names, capture_output=True, text=True)
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result

    def install(self, *options, shell="sh", status=0):
        result = self.run(SYSTEMD / "install.sh", *options, shell=shell, status=status)
        is_undone = status == 3 and "the old version is back" in result.stdout
        complains = status in (1, 2, 3) and not is_undone
        assert len(result.stderr.splitlines()) == complains, result.stderr
        return result.stdout + result.stderr

    def next_version(self, flaw):
        (self.commands.folder / "flaw").unlink(missing_ok=True)
        if flaw != "sound":
            (self.commands.folder / "flaw").write_text(f"{flaw}\n")

    def reboot(self):
        """Run each of our units that a boot would, as its own file says. Returns their log."""
        shutil.rmtree(self.root / "run", ignore_errors=True)
        self.write("run/boot.lock", "")
        self.write("dev/spidev0.1", "")
        self.commands.state = "active" if (self.root / UNIT).exists() else "inactive"
        for name in "upgrade", "card":
            unit = self.root / f"etc/systemd/system/multi-user.target.wants/trouble-{name}.service"
            text = unit.read_text() if unit.exists() else ""
            keys = dict(line.split("=", 1) for line in text.splitlines() if "=" in line)
            if keys and Path(f"{self.root}{keys['ConditionPathExists']}").exists():
                (self.root / LOG).parent.mkdir(parents=True, exist_ok=True)
                script = f'"$TROUBLE_ROOT"{keys["ExecStart"].removeprefix("/bin/sh ")}'
                self.run("-c", f'sh {script} >>"$TROUBLE_ROOT/{LOG}" 2>&1', status=None)
        return self.files().get(LOG, "")

    def after_each_change(self, script):
        for name in ("mv", "rm", "ln"):
            (self.commands.folder / name).unlink()
            self.commands.add(name, f'{shutil.which(name)} "$@" || exit\n{script}')

    @contextmanager
    def cuts(self):
        """Afterwards the list has the card as it was after each change that the block made."""
        (folder := self.root.with_name("cuts")).mkdir()
        found = []
        self.after_each_change(
            f'''set -- "{folder}"/*; [ -e "$1" ] || shift
            cp -a "$TROUBLE_ROOT" "{folder}/$(($# + 100))"'''
        )
        yield found
        for name in ("mv", "rm", "ln"):
            (self.commands.folder / name).unlink()
            (self.commands.folder / name).symlink_to(shutil.which(name))
        found += sorted(folder.iterdir())

    def go_back_to(self, cut):
        shutil.rmtree(self.root)
        cut.rename(self.root)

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

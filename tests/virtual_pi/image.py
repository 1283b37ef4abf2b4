"""The virtual Pi's memory card: Debian, the wheels that pip will want, and each release's source.

Nothing here runs the installer. It meets a fresh card, inside the machine.
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from virtual_pi.machine import QEMU, VIRT

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
FIRST_RELEASE, LAST_RELEASE = RELEASES = "e404afa", "89d29b1"

_SOURCES = ("controller", "firmware", "systemd", "pyproject.toml")
_SOURCE_ONLY = ("rpi-gpio", "spidev")
_ENABLED = ("pi-firmware", "usb-pico", "systemd-networkd")
# Timers would steal the emulated processor at random, and a getty the console.
_MASKED = (
    *("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "fstrim.timer"),
    *("e2scrub_all.timer", "e2scrub_reap.service", "systemd-networkd-wait-online.service"),
    *("serial-getty@.service", "getty@.service"),
)


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, **options)


def _tracked(*paths):
    listing = ("git", "ls-files", "--cached", "--others", "--exclude-standard", *paths)
    return sorted(
        run(*listing, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    )


def _once(stamp, inputs, make):
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        stamp.unlink(missing_ok=True)
        make()
        stamp.write_text(wanted)


class Image:
    def __init__(self, suite):
        self.suite = suite
        self.folder = CHECKOUT / "build/virtual-pi" / suite
        self.root, self.cards = self.folder / "root", self.folder / "cards"
        self.card = self.cards / "fresh.img"

    def build(self):
        """Each layer is kept until something that went into it changes."""
        self.folder.mkdir(parents=True, exist_ok=True)
        debian, project = [HERE / "debian_root.sh"], [CHECKOUT / "pyproject.toml"]
        _once(self.root / "etc/built-from", debian, self._unpack_debian)
        _once(self.root / "opt/wheels-for", project, self._fetch_wheels)
        everything = [CHECKOUT / name for name in _tracked(*_SOURCES, HERE / "guest")]
        everything += [*debian, HERE / "image.py", HERE / "raspi3b.dtsi"]
        _once(self.root / "etc/card-from", everything, self._write_card)

    def _write_card(self):
        shutil.rmtree(self.cards, ignore_errors=True)
        self.cards.mkdir()
        self._make_it_a_pi()
        self._copy_sources()
        self._write_device_trees()
        run("mke2fs", "-q", "-t", "ext4", "-d", self.root, self.card, "4G", stdout=subprocess.PIPE)

    def _unpack_debian(self):
        run("bash", HERE / "debian_root.sh", self.suite, self.folder)

    def _fetch_wheels(self):
        wheels, python = self.root / "opt/wheels", PYTHONS[self.suite]
        shutil.rmtree(wheels, ignore_errors=True)
        resolved = run(
            *("uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"),
            *("--python-version", python, "--python-platform", "aarch64-manylinux_2_36"),
            *("--extra", "pi", "--extra", "rpigpio", "--extra", "mcp23017", "--extra", "mqtt"),
            *(CHECKOUT / "pyproject.toml", "-"),
            input="hatchling\nsetuptools\nwheel\n",
            stdout=subprocess.PIPE,
            text=True,
        )
        pins = resolved.stdout.split()
        sources = [pin for pin in pins if pin.partition("=")[0] in _SOURCE_ONLY]
        platforms = [f"--platform=manylinux_2_{minor}_aarch64" for minor in range(17, 37)]
        download = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--dest", wheels]
        run(*download, f"--no-binary={','.join(_SOURCE_ONLY)}", *sources)
        run(
            *download,
            *(f"--python-version={python}", "--platform=manylinux2014_aarch64", *platforms),
            *(pin for pin in pins if pin not in sources),
        )

    def _make_it_a_pi(self):
        root, units = self.root, self.root / "etc/systemd/system"
        run("cp", "-r", "--remove-destination", f"{HERE / 'guest'}/.", root)
        (root / "etc/hostname").write_text("pi\n")
        (root / "etc/hosts").write_text("127.0.0.1 localhost pi\n")
        (root / "etc/machine-id").write_text(f"{'5' * 32}\n")
        if "maker" not in (root / "etc/passwd").read_text():
            run("useradd", "--prefix", root, "--create-home", "--shell", "/bin/bash", "maker")
        (units / "sysinit.target.wants").mkdir(exist_ok=True)
        for name in _ENABLED:
            run("ln", "-sf", f"../{name}.service", units / "sysinit.target.wants")
        for name in _MASKED:
            run("ln", "-sf", "/dev/null", units / name)

    def _copy_sources(self):
        home = self.root / "home/maker"
        for name in ("troubleboard", *RELEASES):
            shutil.rmtree(home / name, ignore_errors=True)
            (home / name).mkdir()
        names = "\0".join([*_tracked(*_SOURCES), "README.md"]).encode()
        copy = ("cpio", "--quiet", "--null", "--pass-through", "--make-directories")
        run(*copy, home / "troubleboard", cwd=CHECKOUT, input=names)
        for release in RELEASES:
            archive = run("git", "archive", release, cwd=CHECKOUT, stdout=subprocess.PIPE).stdout
            run("tar", "--extract", "--directory", home / release, input=archive)

    def _write_device_trees(self):
        """`virt` only claims to be a Pi 3. `raspi3b` gets the SPI bus of dtparam=spi=on."""
        virt = self.folder / "virt.dtb"
        run(*QEMU, *VIRT, "-M", f"dumpdtb={virt}")
        run("fdtput", "-ts", virt, "/", "compatible", "raspberrypi,3-model-b", "brcm,bcm2837")
        source = ("dtc", "-q", "-I", "dtb", "-O", "dts", self.folder / "debian-pi3.dtb")
        tree = run(*source, stdout=subprocess.PIPE, text=True).stdout
        tree += (HERE / "raspi3b.dtsi").read_text()
        run("dtc", "-q", "-O", "dtb", "-o", self.folder / "raspi3b.dtb", input=tree, text=True)

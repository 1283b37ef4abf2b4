"""A card's boot partition, as FAT, which a laptop and the virtual Pi take turns with."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from support import imager
from support.fake_pi_system import trouble
from virtual_pi.image import run


class Bootfs:
    def __init__(self, folder, files):
        self.image = folder / "bootfs.img"
        self._format(imager.write(folder / "bootfs", files))

    def prepare(self, *options):
        """What `trouble sd-card` printed."""
        with TemporaryDirectory() as drive:
            run("mcopy", "-s", "-i", self.image, "::*", drive)
            result = trouble("sd-card", drive, *options)
            assert result.exit_code == 0, result.output
            self._format(Path(drive))
        return result.output

    def read(self, name):
        return self._output("mtype", "-i", self.image, f"::{name}")

    def names(self):
        return self._output("mdir", "-s", "-b", "-i", self.image).split()

    def words_for_systemd(self):
        """Those of cmdline.txt. This is for a boot, which also mends what a power cut has left."""
        assert subprocess.run(["fsck.vfat", "-y", self.image], check=False).returncode in (0, 1)
        return [word for word in self.read("cmdline.txt").split() if word.startswith("systemd.")]

    def _format(self, folder):
        self.image.unlink(missing_ok=True)
        run("mkfs.vfat", "-C", "-F", "32", "-n", "bootfs", self.image, 512 * 1024)
        run("mcopy", "-s", "-i", self.image, *folder.iterdir(), "::")

    def _output(self, *command):
        return run(*command, stdout=subprocess.PIPE, text=True).stdout

"""QEMU as a Pi, with a root shell on its serial port. It can reach no network."""

import queue
import re
import shlex
import socket
import subprocess
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from support.process import free_port

QEMU = ("qemu-system-aarch64", "-nodefaults", "-display", "none", "-no-reboot")
VIRT = ("-M", "virt", "-cpu", "cortex-a53", "-smp", "2", "-m", "1024")

# Every unit and device costs seconds of each boot.
_NOT_STARTED = (
    *("dev-hugepages.mount", "dev-mqueue.mount", "sys-kernel-tracing.mount"),
    *("sys-kernel-config.mount", "sys-fs-fuse-connections.mount", "systemd-binfmt.service"),
    *(f"modprobe@{name}.service" for name in ("drm", "fuse", "configfs", "efi_pstore", "dm_mod")),
)
_KERNEL_WORDS = " ".join(
    [
        "rw quiet loglevel=1 systemd.show_status=0 console=ttyAMA0 systemd.debug_shell=ttyAMA0",
        *(f"systemd.mask={unit}" for unit in _NOT_STARTED),
    ]
)
_ON_RASPI3B = (
    "card=/dev/mmcblk0 iomem=relaxed spi_bcm2835.polling_limit_us=1000000 "
    "module_blacklist=vc4,dwc2,vchiq,sdhci_iproc"
)
_PATIENCE = 1800


def card_over(base, path):
    """A card that starts as `base`, and keeps its changes to itself."""
    kind = "qcow2" if base.suffix == ".qcow2" else "raw"
    command = ["qemu-img", "create", "-q", "-f", "qcow2", "-F", kind, "-b", base, path]
    subprocess.run(command, check=True)
    return path


def eventually(look, what, seconds=300, pause=0.05):
    give_up_at = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < give_up_at, f"after {seconds} s, still no {what}"
        time.sleep(pause)
    return seen


class VirtualPi:
    """`model` is virt or raspi3b. Whatever its console says is added to a .log beside the card."""

    def __init__(self, image, card, model="virt"):
        self.image, self.card, self.model = image, card, model
        self.port, self._process = free_port(), None
        self.speakers_file = None  # Set before booting, it adds USB and keeps what is played.
        self.bootfs = None  # Set before booting, it is mounted at /boot/firmware.
        self._sockets = TemporaryDirectory()
        self.pico_socket = Path(self._sockets.name, "pico")
        self._monitor_socket = Path(self._sockets.name, "monitor")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut_power()
        self._sockets.cleanup()

    @property
    def is_on(self):
        return self._process is not None and self._process.poll() is None

    def boot(self):
        self._start()
        # Typing while the kernel opens the port can leave QEMU's UART full, and deaf for good.
        assert self._prompted.wait(300), f"no prompt: see {self.card.with_suffix('.log')}"
        eventually(self._shell_answers, "answer from the shell")
        self.run("systemctl start basic.target")

    def boot_unattended(self):
        """For a boot that ends in a reboot, at which QEMU exits."""
        self._start()
        self.wait_until_off(_PATIENCE)

    def save(self):
        """Keep the running machine in its card, for `restore`."""
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self._monitor_socket))
            monitor.sendall(b"stop\nsavevm saved\nquit\n")
            self.wait_until_off()

    def plug_speaker(self, is_in):
        command = "device_add usb-audio,id=speaker,audiodev=room" if is_in else "device_del speaker"
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self._monitor_socket))
            monitor.sendall(f"{command}\n".encode())
            self.run(f"until [ {'' if is_in else '!'} -e /dev/snd/pcmC0D0p ]; do sleep 0.2; done")
        self.run("udevadm settle")

    def restore(self):
        self._start("-loadvm", "saved")

    def qemu_command(self):
        card, folder = self.card, self.image.folder
        command = [*QEMU, "-kernel", folder / "kernel", "-initrd", folder / "initrd.cpio"]
        command += ["-dtb", folder / f"{self.model}.dtb"]
        if self.model == "raspi3b":
            drive = ("-drive", f"file={card},format=qcow2,if=sd")
            return [*command, "-M", "raspi3b", *drive, "-append", f"{_KERNEL_WORDS} {_ON_RASPI3B}"]
        if self.speakers_file:
            command += [
                "-device",
                "qemu-xhci",
                "-audiodev",
                f"wav,id=room,path={self.speakers_file}",
            ]
        words = [_KERNEL_WORDS, "card=/dev/vda"]
        if self.bootfs:  # The kernel numbers the disks from the last.
            words += self.bootfs.words_for_systemd()
            command += ["-drive", f"file={self.bootfs.image},format=raw,if=none,id=bootfs"]
            command += ["-device", "virtio-blk-device,drive=bootfs"]
        return [
            *(*command, *VIRT, "-append", " ".join(words)),
            *("-drive", f"file={card},format=qcow2,if=none,id=card"),
            *("-device", "virtio-blk-device,drive=card", "-device", "virtio-rng-device"),
            *("-netdev", f"user,id=lan,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:8765"),
            *("-device", "virtio-net-device,netdev=lan", "-device", "virtio-serial-device"),
            *("-chardev", f"socket,id=pico,path={self.pico_socket},server=on,wait=off"),
            *("-device", "virtserialport,chardev=pico,name=pico"),
        ]

    def _start(self, *more):
        command = self.qemu_command()
        command += ["-serial", "stdio", "-monitor", f"unix:{self._monitor_socket},server,nowait"]
        self._process = subprocess.Popen(
            [*command, *more],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._lines, self._prompted = queue.SimpleQueue(), threading.Event()
        listening = (self._process.stdout, self._lines, self._prompted)
        threading.Thread(target=self._listen, args=listening).start()

    def cut_power(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def reboot(self):
        """QEMU's SD card ignores the kernel's flushes, so raspi3b must not be killed."""
        self.run("sync")
        self._process.terminate()
        self.wait_until_off()
        self.boot()

    def shut_down(self):
        self._type("systemctl poweroff")
        self.wait_until_off()

    def wait_until_off(self, seconds=300):
        self._process.wait(seconds)

    def run(self, script, status=0):
        """What a shell script printed. `status` None accepts any."""
        self.start(script)
        return self.finish(status)

    def start(self, script):
        quoted = shlex.quote(script)
        self._type(f"echo @@begin; sh -c {quoted} </dev/null 2>&1 | cat; echo @@end $PIPESTATUS")
        self.wait_for("@@begin")

    def wait_for(self, pattern):
        """Return as soon as the script that was started prints a line like this."""
        while not re.search(pattern, line := self._next_line()):
            assert "@@end" not in line, f"the script ended without printing {pattern}"

    def finish(self, status=0):
        lines = []
        while "@@end" not in (line := self._next_line()):
            lines.append(line)
        last, _, ended_with = line.partition("@@end")
        output = "\n".join([*lines, last]).strip()
        assert status in (None, int(ended_with)), f"status{ended_with}:\n{output}"
        return output

    def write(self, path, text):
        self.run(f"mkdir -p $(dirname {path}); printf %b {shlex.quote(repr(text)[1:-1])} >{path}")

    def service(self, name):
        """A property of the unit, such as NRestarts."""
        return self.run(f"systemctl show --value --property {name} trouble")

    def journal(self):
        """What the service has logged since this boot."""
        return self.run("journalctl --boot --unit trouble --output cat")

    def _shell_answers(self):
        self._type("exec bash --noediting --norc")
        self._type("stty -echo; PS1=; echo @@$((6 * 7))")
        try:
            while "@@42" not in self._next_line(seconds=10):
                pass
        except queue.Empty:
            return False
        return True

    def _type(self, line):
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()

    def _next_line(self, seconds=_PATIENCE):
        line = self._lines.get(timeout=seconds)
        assert line is not None, f"QEMU has ended: see {self.card.with_suffix('.log')}"
        return line

    def _listen(self, console, lines, prompted):
        unfinished = b""
        with console, self.card.with_suffix(".log").open("ab", buffering=0) as log:
            while chunk := console.read1():
                *finished, unfinished = (unfinished + chunk).split(b"\n")
                for line in finished:
                    log.write(time.strftime("%X ").encode() + line + b"\n")
                    lines.put(line.decode(errors="replace").rstrip("\r"))
                if b"# " in unfinished:
                    prompted.set()
        lines.put(None)

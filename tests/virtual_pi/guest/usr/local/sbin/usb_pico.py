"""Plugs a USB serial device into this machine for as long as the host holds the port `pico`."""

import os
import select
import subprocess
import time
import tty
from contextlib import suppress

PORT = "/dev/virtio-ports/pico"
IDENTITY = ("idVendor=0x2e8a", "idProduct=0x0005", "iSerialNumber=e6614103e7452d2f")


def open_when_there(path):
    while not os.access(path, os.F_OK):
        time.sleep(0.05)
    return os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)


def is_plugged_in(port):
    poller = select.poll()
    poller.register(port, select.POLLHUP)
    return not poller.poll(0)


def relay(port, gadget):
    """Until either end hangs up. Bytes that have nowhere to go are dropped."""
    while True:
        for source in select.select([port, gadget], [], [])[0]:
            with suppress(BlockingIOError):
                if not (data := os.read(source, 4096)):
                    return
                os.write(gadget if source == port else port, data)


port = open_when_there(PORT)
subprocess.run(["modprobe", "dummy_hcd"], check=True)
while True:
    while not is_plugged_in(port):
        time.sleep(0.05)
    subprocess.run(["modprobe", "g_serial", *IDENTITY], check=True)
    # The gadget's tty also hangs up whenever a program closes /dev/ttyACM0.
    while is_plugged_in(port):
        gadget = open_when_there("/dev/ttyGS0")
        with suppress(Exception):
            tty.setraw(gadget)
            relay(port, gadget)
        os.close(gadget)
    subprocess.run(["modprobe", "-r", "g_serial"], check=True)

"""The USB cable from a virtual Pi to the real firmware, which runs on the host."""

import os
import select
import socket
import threading
import time
from contextlib import suppress


class UsbCable:
    """It follows the FakePico: a reset or a pulled cable takes the device out of the machine."""

    def __init__(self, pico, pico_socket):
        self._pico, self._socket, self._is_closed = pico, str(pico_socket), False
        self._thread = threading.Thread(target=self._keep_joined, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._is_closed = True
        self._thread.join()

    def _keep_joined(self):
        while not self._is_closed:
            with suppress(OSError), socket.socket(socket.AF_UNIX) as machine:
                port = os.open(self._pico.device, os.O_RDWR | os.O_NOCTTY)
                try:
                    machine.connect(self._socket)
                    self._relay(port, machine.fileno())
                finally:
                    os.close(port)
            time.sleep(0.5)

    def _relay(self, port, machine):
        while not self._is_closed:
            for source in select.select([port, machine], [], [], 0.1)[0]:
                if not (data := os.read(source, 4096)):
                    return
                os.write(machine if source == port else port, data)

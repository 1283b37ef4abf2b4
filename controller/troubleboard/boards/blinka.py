"""Importing Adafruit's drivers on a computer that Blinka does not know."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Final

_ANNOTATIONS: Final = {"busio": ("SPI", "I2C"), "digitalio": ("DigitalInOut", "Direction", "Pull")}


@contextmanager
def without_platform_detection() -> Iterator[None]:
    """Stand in for the Blinka classes that the drivers import only to annotate with.

    Importing the real ones probes the machine, and raises on some that the simulator must run on.
    """
    absent = [module for module in _ANNOTATIONS if module not in sys.modules]
    for module in absent:
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update(dict.fromkeys(_ANNOTATIONS[module], object))
    try:
        yield
    finally:
        for module in absent:
            del sys.modules[module]

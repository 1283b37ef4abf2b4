"""A scan as numbered inputs."""

from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, Wiring


def high_inputs(chain: bytes) -> frozenset[int]:
    bits = range(8 * len(chain))
    return frozenset(index for index in bits if chain[index // 8] & 0x80 >> index % 8)


def first_wrong_input(chain: bytes, wiring: Wiring) -> int | None:
    """Of those in the wiring signature."""
    high = high_inputs(chain)
    for index, name in enumerate(wiring.sensors):
        if name == (TIED_LOW if index in high else TIED_HIGH):
            return index
    return None

"""The inputs of the shift registers, and what a scan without the wiring signature says of them."""

from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, Wiring


def high_inputs(chain: bytes) -> frozenset[int]:
    bits = range(8 * len(chain))
    return frozenset(index for index in bits if chain[index // 8] & 0x80 >> index % 8)


def input_name(index: int) -> str:
    """A 74HC165 shifts out D7 first, and register 1 is the one nearest the computer."""
    return f"register {index // 8 + 1} D{7 - index % 8}"


def explain_bad_scan(chain: bytes, wiring: Wiring) -> tuple[str, str]:
    """The likely cause, and its remedy."""
    if not any(chain):
        return (
            "every input reads low",
            "check the cable, the board's 3.3 V, and the wire from register 1's QH to MISO",
        )
    if set(chain) == {0xFF}:
        return (
            "every input reads high",
            "check ground, the SH/LD and CLK wires, and that CLK INH is tied low; "
            "if the board is hand-wired, run `trouble calibrate`",
        )
    return (
        f"the wiring signature is wrong, first at {_first_wrong(chain, wiring)}",
        "if the board is hand-wired, run `trouble calibrate`; otherwise check that input, "
        "and the wire that joins its register to the one before",
    )


def _first_wrong(chain: bytes, wiring: Wiring) -> str:
    high = high_inputs(chain)
    for index, name in enumerate(wiring.sensors):
        if name == (TIED_LOW if index in high else TIED_HIGH):
            return input_name(index)
    return "the end of the chain"

"""The board on a Raspberry Pi's own header."""

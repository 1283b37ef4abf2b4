"""The board behind a Raspberry Pi Pico, on USB."""

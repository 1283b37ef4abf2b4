"""Live play on the emulated board, in real time."""

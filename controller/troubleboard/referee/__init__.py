"""What the hands did: readings and presses in, game events out. No I/O, and no clock."""

"""What the tools share: a board's raw inputs and lights, and the person who works it."""

"""The table's view in, a frame of colours out."""

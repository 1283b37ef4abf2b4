"""The loop: it scans the board, hands commands to the table, and hands notices to listeners."""

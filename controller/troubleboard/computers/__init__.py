"""Computer players and the coach at work: their listener, and makers' own players."""

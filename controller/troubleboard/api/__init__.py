"""What other threads and programs get: the state, the notices, reports, and a way to command."""

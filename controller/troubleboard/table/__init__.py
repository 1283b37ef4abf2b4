"""Commands in, notices out. It does no I/O and reads no clock. See docs/architecture.md."""

"""A daemon with every listener, and what it needs of the computer that it runs on."""

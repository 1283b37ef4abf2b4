"""The script language, and playing it on a virtual clock."""

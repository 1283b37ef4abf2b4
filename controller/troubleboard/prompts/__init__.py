"""What people should be told now, and the catalogues that have the words for it."""

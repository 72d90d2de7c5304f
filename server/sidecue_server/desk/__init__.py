"""The desk, where a journalist writes with the archive at hand. Child processes import parts of it alone."""

"""A result as a whole: gathered, written, read back and searched."""

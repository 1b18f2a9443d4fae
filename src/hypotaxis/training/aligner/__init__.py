"""Counts the lexicon and fits the linker."""

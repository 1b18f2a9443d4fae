"""Reads and writes files: one registry of formats, and the guessing of layouts."""

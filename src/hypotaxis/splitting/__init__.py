"""Cuts long sentences into units, and rewrites those as sentences."""

"""Trains the recogniser and its rivals."""

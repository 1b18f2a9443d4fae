"""Flags, scores and the integrity rate."""

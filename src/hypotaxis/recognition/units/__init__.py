"""Cuts a sentence into units, each with a role."""

"""Rewrites the units of a sentence as sentences that stand alone."""

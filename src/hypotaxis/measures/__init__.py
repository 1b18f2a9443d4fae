"""Additive counts for each segment, and the ratios taken from them."""

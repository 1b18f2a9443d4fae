"""Fits the weights of term extraction to a list of terms."""

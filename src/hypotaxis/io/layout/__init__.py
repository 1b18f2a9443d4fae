"""Guesses how a file lays out its source and its translations."""

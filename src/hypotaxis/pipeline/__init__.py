"""Loads models, streams tasks through workers, and analyses segments."""

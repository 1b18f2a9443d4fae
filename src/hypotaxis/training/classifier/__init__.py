"""Trains a text classifier, and draws its learning curve."""

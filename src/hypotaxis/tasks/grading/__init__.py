"""Grades how hard texts are to read."""

"""Trains the teachers and the student."""

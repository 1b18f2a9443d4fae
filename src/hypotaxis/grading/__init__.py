"""Grades texts by their indices, words and vectors."""

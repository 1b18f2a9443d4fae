"""Classifies texts by their concepts, word forms and vectors."""

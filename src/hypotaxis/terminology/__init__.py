"""Finds the terms of a field in its texts, and their translations."""

"""The parts of comparison.py."""

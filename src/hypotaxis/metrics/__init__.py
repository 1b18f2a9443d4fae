"""The indicators, the established indices, and the flags and scores."""

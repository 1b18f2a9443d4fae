"""The established indices of complexity."""

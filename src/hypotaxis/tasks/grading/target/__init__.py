"""A text against the level of a class: what is above it, with glosses, easier words and splits."""

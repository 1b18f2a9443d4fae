"""Links between the words of a source and of its translation."""

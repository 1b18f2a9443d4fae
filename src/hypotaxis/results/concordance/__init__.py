"""A parallel concordance: the hits of a pattern or a construction in a result, beside their translations."""

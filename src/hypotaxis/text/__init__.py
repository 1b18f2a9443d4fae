"""Sentences, segments and trees: the types that every stage shares."""

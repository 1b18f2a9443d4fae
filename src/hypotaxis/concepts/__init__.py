"""Words as concepts in a hierarchy: for classifying texts, and for the similarity of words and phrases."""

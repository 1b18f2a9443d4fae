"""Trains a grader on a levelled corpus, and studies that corpus."""

"""Scores of trees, links and the recogniser against gold annotation."""

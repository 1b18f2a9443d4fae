"""The training of the networks that estimate a translation's quality."""

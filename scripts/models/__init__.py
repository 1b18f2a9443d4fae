"""Rebuilds the shipped weights. `make models` runs this package, and docs/models.md describes it.

sources.py lists the data that each part learns from, settings.py has the encoders and step counts, and parts.py says
what stands on what. chain.py builds the parts in order.
"""

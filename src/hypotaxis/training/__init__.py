"""Trains the models. No other room trains with torch."""

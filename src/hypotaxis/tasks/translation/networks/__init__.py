"""The translators in torch: their networks, their search and their folders. No other task imports torch."""

"""Which stretches of a sentence make it complex, and which a translation is likely to restructure."""

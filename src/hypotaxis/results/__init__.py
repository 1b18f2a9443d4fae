"""A result as a whole: pooled into a summary, shown, stored, read back and searched."""

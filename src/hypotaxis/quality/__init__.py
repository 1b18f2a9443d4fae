"""How good a translation is: against references, in its grammar, and in the faults that can be flagged."""

"""The faults that a translation is checked for, each with its place and a message."""

"""The public functions, a command a file."""

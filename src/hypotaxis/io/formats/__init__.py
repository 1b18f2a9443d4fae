"""The file formats, one a file. Each declares a `Format`, as `io/format.py` shows, and the registry finds it."""

"""What `remote.py` needs of a chat server: the connection, the prompt, and the reading and keeping of answers."""

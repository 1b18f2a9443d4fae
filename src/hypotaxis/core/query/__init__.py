"""The Corpus Query Language: its parser, and a matcher that works on many sentences at once."""

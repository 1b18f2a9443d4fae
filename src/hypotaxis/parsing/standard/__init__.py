"""The standard for Chinese words and trees (docs/grammar.md), and how other trees are brought to it."""

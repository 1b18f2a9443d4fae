"""The indicators of a tree's complexity, and of what a translation did to it."""

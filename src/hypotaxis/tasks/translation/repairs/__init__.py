"""Puts the terms of a glossary and the reference numerals of the source into a draft, where that can spoil nothing."""

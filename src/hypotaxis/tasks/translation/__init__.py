"""Drafts translations that follow a glossary."""

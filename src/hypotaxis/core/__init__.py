"""Sentences, segments, trees and records, and the errors, limits and files that every room shares."""

"""Scores of trees and links against gold annotation."""

"""Parses to mentions to concepts."""

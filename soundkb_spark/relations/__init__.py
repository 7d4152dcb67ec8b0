"""Paths to relations."""

"""Shards to pages to sentences."""

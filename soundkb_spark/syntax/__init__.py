"""Sentences to parses, and the trainer of the parser."""

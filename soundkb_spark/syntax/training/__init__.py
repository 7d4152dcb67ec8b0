"""The trainer of the tagger-parser."""

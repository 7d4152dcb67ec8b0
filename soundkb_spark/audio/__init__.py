"""Finer sound concepts from broadly labelled recordings, after Wang, Rawat and Metze (2014)."""

"""Sentences to their sounds and places, and the trainer of the network that marks them."""

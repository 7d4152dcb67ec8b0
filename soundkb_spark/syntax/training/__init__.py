"""Trainers of the parser. Only `stock` works without the `train` extra."""

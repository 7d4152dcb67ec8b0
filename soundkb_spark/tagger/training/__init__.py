"""Trainers and evaluation of the tagger and of the sieve that picks its sentences."""

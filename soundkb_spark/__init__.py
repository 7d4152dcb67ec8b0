"""Spark jobs that mine a knowledge base of sounds."""

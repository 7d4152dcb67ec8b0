"""Answers from a finished knowledge base. Nothing here starts Spark."""

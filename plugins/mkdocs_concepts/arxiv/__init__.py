"""Checking arXiv identifiers against arXiv's records."""

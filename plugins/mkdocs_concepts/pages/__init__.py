"""Concept pages, lessons, papers, maths and Markdown twins."""

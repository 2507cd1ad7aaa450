"""Citations and reading lists from BibTeX."""

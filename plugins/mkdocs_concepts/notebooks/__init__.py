"""Jupyter notebooks rendered through the site's own Markdown."""

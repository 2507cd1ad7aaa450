"""Rebuilding only what changed."""

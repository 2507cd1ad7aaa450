"""Tests of concepts-notes."""

"""Training a tokeniser while the site builds, and the figures that show how it went."""

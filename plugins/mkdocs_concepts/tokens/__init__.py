"""Token figures and measurements, computed at build time."""

"""The small site that `concepts new` writes."""

"""MkDocs plugins for technical explanations."""

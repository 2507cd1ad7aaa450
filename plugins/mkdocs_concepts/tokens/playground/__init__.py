"""The figure in which a reader types, and the vocabularies that it fetches."""

"""Raw notes: shown in development, absent from production."""

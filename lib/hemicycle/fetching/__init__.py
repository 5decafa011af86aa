"""Downloads official records."""

"""A stored study: reading it, exporting from it, its codebook, and its files."""

"""Speakers' labels, and the names in them."""

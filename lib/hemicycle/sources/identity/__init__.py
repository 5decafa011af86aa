"""Who spoke, for which party, and which turns are copies."""

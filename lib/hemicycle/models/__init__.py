"""Topic models and their coherence. No Spark here."""

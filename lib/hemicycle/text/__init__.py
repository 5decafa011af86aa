"""Tokens, lemmas, stop words, language and TF-IDF. No Spark here."""

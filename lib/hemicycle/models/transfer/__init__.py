"""Carries any model's topics from a study's main language to its others. docs/languages.md has the method."""

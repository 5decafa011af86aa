"""Trends, networks, null models and lineage, as plain functions over tables. No Spark here."""

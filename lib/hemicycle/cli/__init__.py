"""The command line."""

from hemicycle.cli.app import main

__all__ = ["main"]

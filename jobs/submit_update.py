"""Adds sittings to a study. It takes the arguments of `hemicycle update`."""

import sys

from hemicycle.cli import main

main(["update", *sys.argv[1:]])

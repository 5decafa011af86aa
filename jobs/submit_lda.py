"""Runs a study up to its `lda` stage. It takes the arguments of `hemicycle run`."""

import sys

from hemicycle.cli import main

main(["run", *sys.argv[1:], "--until", "lda"])

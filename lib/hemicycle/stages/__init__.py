"""The Spark layer: one module a stage, each with a `build` function."""

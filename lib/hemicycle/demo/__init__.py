"""A simulated parliament with planted themes, for the demo and for tests against a known truth."""

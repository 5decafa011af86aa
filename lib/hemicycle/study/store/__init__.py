"""The study on disk: keyed outputs that never change, and numbered manifests that name them."""

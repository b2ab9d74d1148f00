"""Rebuilds the model of `method="auto"` from a corpus folder; see docs/methods.md."""

"""Accuracy and speed of extraction on a corpus folder; see docs/benchmarks.md."""

"""Watchlists, reprints, changes and alerts, for the pipelines and the commands."""

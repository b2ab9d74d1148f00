"""Scheduled harvesting: discovery, state, the journal and health."""

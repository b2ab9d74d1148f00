"""Weeks of scheduled harvests, scored against what the outlets really published."""

"""The rules of a harvest: what to visit, what a visit means, and what is written."""

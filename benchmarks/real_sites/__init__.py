"""Harvests of sites that real site software serves, scored against what was done."""

"""The rules of a harvest, as functions from values to `Effects`.

They use no Scrapy, storage or clock. docs/internals/harvesting.md has their guarantees.
"""

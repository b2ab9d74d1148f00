"""Stored records: JSONL in and out, filters, queries and export."""

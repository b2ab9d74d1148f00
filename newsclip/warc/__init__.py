"""Pages that were fetched earlier: saved files, folders of them, and WARC files."""

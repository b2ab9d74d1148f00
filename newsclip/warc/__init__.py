"""Pages that were fetched earlier: saved files, folders, WARC and ARC files."""

"""From JSONL files to one data set, as Parquet, CSV or JSONL."""

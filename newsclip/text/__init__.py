"""Words, dates and text files, in any language."""

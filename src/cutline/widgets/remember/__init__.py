"""`remember=`: reopening a widget at its file, and keeping each change in it."""

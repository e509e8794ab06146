"""Loading records into a log."""

"""The options and the files of secrets that all commands share."""

"""Any game in words: its teller, the news of its table, and both as the messages of an `Update`."""

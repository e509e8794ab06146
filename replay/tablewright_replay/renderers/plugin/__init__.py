"""Any plug-in's game in words, in a terminal and on a page."""

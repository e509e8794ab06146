"""`tablewright match`: two players on the same deals, and what the result proves."""

"""`tablewright match`: two players on the same deals, and what the result proves.

Each deal is played once from each side, in any process. Its games together are one observation, from
which `intervals` estimates and `report` writes.
"""

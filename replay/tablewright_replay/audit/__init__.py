"""The command's side of an audit. The service does the judging.

`trust` reads the auditor's public keys and receipts, `parallel` shares a log's games among processes,
and `report` tells the verdicts.
"""

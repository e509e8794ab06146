"""The command's side of an audit. The service does the judging.

`trust` reads the auditor's public keys and receipts, and `player_keys` the players'. `parallel` shares a
log's games among processes. `report` tells the verdicts, with `signing_report` for who signed what.
"""

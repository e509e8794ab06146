"""What commands write: to a terminal, a spreadsheet, JSON or a file."""

"""What commands write: to a terminal, a spreadsheet, JSON or a file.

Names, labels and notes are users' text. Each kind of output has a function that makes them harmless.
"""

"""What all commands share in reading their options and their users' files.

An option made with `setting` is also a TABLEWRIGHT_ variable, and every path expands `~`. Every file
that a user types or saves becomes text in `text_files`. No message shows a secret.
"""

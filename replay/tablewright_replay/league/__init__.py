"""Many games at once: what `standings` and `review` share.

`walk` audits each chosen game and has it measured in the same pass, in any process. `season` decides which
of them count, and `players` who sat in them.
"""

"""Writing games out.

A format turns one audited game into bytes. A joiner puts several games into one file, and a
destination writes that file whole or not at all.
"""

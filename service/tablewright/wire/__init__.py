"""A protobuf codec for the few messages on the path of a move, where the library's API is too slow.

`writers.py` has a function for each such message, and `readers.py` a class. Both name the fields as the
proto files do, so mypy checks each use and the order of the fields is nobody's concern. A message inside
another is given and taken in its encoded form. The bytes are those that the library would write.

    written = writers.pepper_call(seat=2, bid=3)
    readers.PepperCall(written).bid

`./run stubs` generates those two modules, as calls of `encoding.py` and `decoding.py`, for the messages that
`scripts/wire.py` lists. The library still parses all that a caller sends. A reader takes the bytes that the
library writes from it, and raises `DecodeError` if they are laid out in any other way.

Use the library for any other message. Add one here only if that saves 5% of a benchmarked path, or if it
holds a plug-in's `Struct`, whose keys the library cannot keep in order.
"""

"""Ed25519 signatures that libraries disagree about. Each would pass some careless verifier.

The arithmetic is RFC 8032's, and serves only to make these: it is slow, and keeps no secret.
"""

from hashlib import sha512
from itertools import count
from types import SimpleNamespace

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
IDENTITY = (0, 1)


def add(one, other):
    (x1, y1), (x2, y2) = one, other
    cross = D * x1 * x2 * y1 * y2
    x, y = (x1 * y2 + x2 * y1) * pow(1 + cross, -1, P), (y1 * y2 + x1 * x2) * pow(1 - cross, -1, P)
    return x % P, y % P


def times(scalar, point):
    total = IDENTITY
    for bit in f"{scalar:b}":
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total


def point_at(y):
    """The one with an even x, or None."""
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return P - x if x % 2 else x, y
    return None


def encoded(point):
    return (point[1] | point[0] % 2 << 255).to_bytes(32, "little")


BASE = point_at(4 * pow(5, -1, P) % P)
_SMALL = (times(ORDER, point) for point in map(point_at, count(2)) if point)
OF_ORDER_8 = next(point for point in _SMALL if times(4, point) != IDENTITY)

IDENTITY_OVER_P = (P + 1).to_bytes(32, "little")
IDENTITY_WITH_SIGN = (1 | 1 << 255).to_bytes(32, "little")


class OddKey:
    """It signs as a `SigningKey` does, with the key `[scalar]B + torsion`.

    `fits` says whether `[S]B - [k]A` is to be the point `R`, or to miss it by a point of small order.
    """

    def __init__(self, scalar, torsion=IDENTITY, *, spelt=None, r_torsion=IDENTITY, fits=True):
        self._scalar, self._torsion, self._r_torsion, self._fits = scalar, torsion, r_torsion, fits
        self.verify_key = spelt or encoded(add(times(scalar, BASE), torsion))

    def sign(self, message):
        for nonce in count(_hashed(message)):
            r = encoded(add(times(nonce, BASE), self._r_torsion))
            k = _hashed(r, self.verify_key, message)
            if (add(self._r_torsion, times(k % 8, self._torsion)) == IDENTITY) == self._fits:
                return _signature(r, nonce + k * self._scalar)
        raise AssertionError


def scalar_of(key):
    half = int.from_bytes(sha512(bytes(key)).digest()[:32], "little")
    return half & (2**254 - 8) | 2**254


def with_identity_as_r(key, r):
    """An honest key, whose nonce is 0. `r` is some encoding of the identity."""

    def sign(message):
        return _signature(r, _hashed(r, bytes(key.verify_key), message) * scalar_of(key))

    return SimpleNamespace(sign=sign)


def unreduced(signature):
    s = int.from_bytes(signature[32:], "little") + ORDER
    return signature[:32] + s.to_bytes(32, "little")


def with_unreduced_s(key):
    return SimpleNamespace(
        sign=lambda message: SimpleNamespace(signature=unreduced(key.sign(message).signature))
    )


def _hashed(*parts):
    return int.from_bytes(sha512(b"".join(parts)).digest(), "little") % ORDER


def _signature(r, s):
    return SimpleNamespace(signature=r + (s % ORDER).to_bytes(32, "little"))

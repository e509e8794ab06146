"""What players sign, written from docs/records.md alone, so that the tests hold the product to that page."""

from hashlib import sha256

from nacl.signing import SigningKey


def key_numbered(number):
    return SigningKey(bytes([number]) * 32)


def public(key):
    return bytes(key.verify_key)


def cut_hash(cut):
    return sha256(b"tablewright/v1/cut-hash" + cut).digest()


def place(game_id, commitment, seat, answers, digest):
    return game_id.encode() + commitment + bytes([seat]) + answers.to_bytes(4, "big") + digest


def roster(promises):
    """By seat, a key and a cut's hash. The hash is empty for a seat that has promised none."""
    seats = [b"\1" + key + promised if promised else b"\0" for key, promised in promises]
    return bytes([len(seats)]) + b"".join(seats)


def sitting(place, public_key, cut_hash):
    return b"tablewright/v1/sitting" + place + public_key + cut_hash


def cutting(place, cut, roster):
    return b"tablewright/v1/cutting" + place + cut + roster


def action(place, spelling):
    return b"tablewright/v1/action" + place + spelling


def claim(game_id, token):
    return b"tablewright/v1/claim" + game_id.encode() + token.encode()


def seed(game_id, secret, cuts):
    """`cuts` maps seats to their cuts."""
    start = b"tablewright/v1/shuffle" + game_id.encode() + bytes([len(secret)]) + secret
    return sha256(start + b"".join(bytes([seat]) + cuts[seat] for seat in sorted(cuts))).digest()

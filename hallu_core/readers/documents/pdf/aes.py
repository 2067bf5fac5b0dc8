"""AES (FIPS 197) in Python, for the page, where pypdf finds no `cryptography` package to call.

It only opens files that any viewer opens without a password, so it keeps no secret and need not be hardened.
Encryption is here because the newest PDFs use it to derive their key.
"""

import struct
from collections.abc import Iterator
from functools import cache

import pypdf._encryption
from pypdf._crypt_providers import crypt_provider

_Tables = tuple[list[int], ...]
_BLOCK = struct.Struct(">4I")
#: Where each byte of a block comes from, to undo the shifting of rows and each term of the mixing of columns.
_UNSHIFT = [(at - 4 * (at % 4)) % 16 for at in range(16)]
_UNMIX = [
    (factor, [at // 4 * 4 + (at + turn) % 4 for at in range(16)])
    for turn, factor in enumerate((14, 11, 13, 9))
]


def lend_to_pypdf() -> None:
    """Does nothing where pypdf has a cipher of its own."""
    if crypt_provider[0] == "local_crypt_fallback":
        vars(pypdf._encryption).update(
            CryptAES=StreamCipher,
            aes_cbc_decrypt=cbc_decrypt,
            aes_cbc_encrypt=cbc_encrypt,
            aes_ecb_decrypt=lambda key, block: cbc_decrypt(key, bytes(16), block),
        )


class StreamCipher:
    """A string or a stream of a PDF is its starting vector, and then the padded text."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def decrypt(self, data: bytes, *, strict: bool = True) -> bytes:
        plain = cbc_decrypt(self._key, data[:16], data[16:]) if len(data) >= 32 else b""
        return plain[: -plain[-1]] if plain and 0 < plain[-1] <= 16 else plain


def cbc_encrypt(key: bytes, vector: bytes, data: bytes) -> bytes:
    (mixing, last), (first, *middle, final) = _tables(), _round_keys(key)
    rounds = [*((keys, mixing) for keys in middle), (final, last)]
    a, b, c, d = _BLOCK.unpack(vector)
    blocks = []
    for p, q, r, s in _blocks(data):
        a, b, c, d = a ^ p ^ first[0], b ^ q ^ first[1], c ^ r ^ first[2], d ^ s ^ first[3]
        for keys, (t, u, v, w) in rounds:
            a, b, c, d = (
                t[a >> 24] ^ u[b >> 16 & 255] ^ v[c >> 8 & 255] ^ w[d & 255] ^ keys[0],
                t[b >> 24] ^ u[c >> 16 & 255] ^ v[d >> 8 & 255] ^ w[a & 255] ^ keys[1],
                t[c >> 24] ^ u[d >> 16 & 255] ^ v[a >> 8 & 255] ^ w[b & 255] ^ keys[2],
                t[d >> 24] ^ u[a >> 16 & 255] ^ v[b >> 8 & 255] ^ w[c & 255] ^ keys[3],
            )
        blocks.append(_BLOCK.pack(a, b, c, d))
    return b"".join(blocks)


def cbc_decrypt(key: bytes, vector: bytes, data: bytes) -> bytes:
    """All blocks at once, each step as one operation on a long string, since a PDF's streams are large."""
    data = data[: len(data) // 16 * 16]
    count = len(data) // 16
    first, *middle, final = (_BLOCK.pack(*keys) for keys in _round_keys(key))
    state = _xor(data, final * count)
    for keys in reversed(middle):
        state = _xor(_moved(state, _UNSHIFT).translate(_boxes()[1]), keys * count)
        state = _xor(*(_moved(state, order).translate(_times(factor)) for factor, order in _UNMIX))
    state = _xor(_moved(state, _UNSHIFT).translate(_boxes()[1]), first * count)
    return _xor(state, (vector + data)[: len(data)])


def _moved(state: bytes, order: list[int]) -> bytes:
    moved = bytearray(len(state))
    for to, source in enumerate(order):
        moved[to::16] = state[source::16]
    return bytes(moved)


def _xor(*strings: bytes) -> bytes:
    total = 0
    for string in strings:
        total ^= int.from_bytes(string)
    return total.to_bytes(len(strings[0]))


def _blocks(data: bytes) -> Iterator[tuple[int, ...]]:
    return _BLOCK.iter_unpack(data[: len(data) // 16 * 16])


@cache
def _times(factor: int) -> bytes:
    """Each byte multiplied by `factor` in the cipher's field."""
    if factor == 1:
        return bytes(range(256))
    doubled = bytes((byte << 1) ^ (0x11B * (byte >> 7)) for byte in _times(factor // 2))
    return _xor(doubled, _times(1)) if factor % 2 else doubled


@cache
def _boxes() -> tuple[bytes, bytes]:
    """The substitution box and its inverse."""
    powers = [1]
    for _ in range(254):
        powers.append(_times(3)[powers[-1]])
    box = bytearray([0x63] * 256)
    for exponent, byte in enumerate(powers):
        inverse = powers[-exponent]
        spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4
        box[byte] ^= (spread ^ spread >> 8) & 255
    return bytes(box), bytes(box.index(byte) for byte in range(256))


@cache
def _tables() -> tuple[_Tables, _Tables]:
    """What each of a column's four bytes adds to it in a middle round, and in the last."""
    box = _boxes()[0]
    mixed = [int.from_bytes(bytes((_times(2)[byte], byte, byte, _times(3)[byte]))) for byte in box]
    turns = (0, 8, 16, 24)
    middle = tuple([(word >> turn | word << 32 - turn) & 0xFFFFFFFF for word in mixed] for turn in turns)
    return middle, tuple([byte << 24 - turn for byte in box] for turn in turns)


def _round_keys(key: bytes) -> list[tuple[int, ...]]:
    words, length, constant = [key[at : at + 4] for at in range(0, len(key), 4)], len(key) // 4, 1
    for at in range(length, 4 * (length + 7)):
        word = words[-1]
        if at % length == 0:
            word = _xor((word[1:] + word[:1]).translate(_boxes()[0]), bytes((constant, 0, 0, 0)))
            constant = _times(2)[constant]
        elif length > 6 and at % length == 4:
            word = word.translate(_boxes()[0])
        words.append(_xor(word, words[at - length]))
    return list(_blocks(b"".join(words)))

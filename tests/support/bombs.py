"""Small archives that unpack to gigabytes, made without ever holding that much."""

import gzip
import struct
import zlib

_MB = 1024**2


def gzip_of_zeros(megabytes):
    return gzip.compress(bytes(_MB)) * megabytes


def zip_of_zeros(megabytes, stated_size=None):
    """`stated_size` makes the archive lie about its one file."""
    packer = zlib.compressobj(9, zlib.DEFLATED, -15)
    block = packer.compress(bytes(_MB)) + packer.flush(zlib.Z_FULL_FLUSH)
    body = block * megabytes + packer.flush()
    name = b"prices.csv"
    entry = struct.pack(
        "<5H3I2H", 20, 0, 8, 0, 33, 0, len(body), stated_size or megabytes * _MB, len(name), 0
    )
    local = b"PK\x03\x04" + entry + name + body
    central = b"PK\x01\x02" + struct.pack("<H", 20) + entry + bytes(14) + name
    return local + central + b"PK\x05\x06" + struct.pack("<4H2IH", 0, 0, 1, 1, len(central), len(local), 0)

"""LLVM's disassembly, as text and taken apart."""

import hashlib
import re
from pathlib import Path

import support

WAVE64 = "--mattr=+wavefrontsize64"
LINE = re.compile(r"^\t(\S.*?) *// ([0-9A-F]{12,}):((?: [0-9A-F]+)+)(?: <.*>)?$", re.M)


def llvm_listing(*args, objdump="llvm-objdump-22"):
    """The text of `llvm-objdump -d`, made once for both builds."""
    contents = [hashlib.sha256(arg.read_bytes()).digest() for arg in args if isinstance(arg, Path)]
    return support.cached("listing.txt", [objdump, args, contents], lambda path: path.write_bytes(
        support.tool(objdump, "-d", *args, text=False).stdout)).read_bytes().decode(errors="surrogateescape")


def our_listing(*args, **options):
    return support.run("objdump", "-d", *args, text=False, **options).stdout.decode(errors="surrogateescape")


def instructions(listing):
    """(address, bytes in hex, text) for each instruction."""
    return [(int(address, 16), "".join(bytes.fromhex(word)[::-1].hex() for word in words.split()), text)
            for text, address, words in LINE.findall(listing)]

"""LLVM's disassembly, as text and taken apart."""

import hashlib
import re
from pathlib import Path

import support

WAVE64 = "--mattr=+wavefrontsize64"
LINE = re.compile(r"^\t(\S.*?) *// ([0-9A-F]{12,}):((?: [0-9A-F]+)+)(?: <.*>)?$", re.M)


def llvm_output(*args, objdump="llvm-objdump-22"):
    """The text of `llvm-objdump`, made once for both builds."""
    contents = [hashlib.sha256(arg.read_bytes()).digest() for arg in args if isinstance(arg, Path)]
    return support.cached("objdump.txt", [objdump, args, contents], lambda path: path.write_bytes(
        support.tool(objdump, *args, text=False).stdout)).read_bytes().decode(errors="surrogateescape")


def our_output(*args, **options):
    return support.run("objdump", *args, text=False, **options).stdout.decode(errors="surrogateescape")


def llvm_listing(*args, **options):
    return llvm_output("-d", *args, **options)


def our_listing(*args, **options):
    return our_output("-d", *args, **options)


def without_refused_bytes(listing):
    """Keeps a refused descriptor's first fault and the number of its bytes, since LLVM gives no more faults
    and shows the start of the section in the place of the bytes."""
    listing = re.sub(r"^(; error decoding .*\n)(; error decoding .*\n)+", r"\1", listing, flags=re.M)
    return re.sub(r"^\t\.byte\t 0x\w+$", "\t.byte", listing, flags=re.M)


def instructions(listing):
    """(address, bytes in hex, text) for each instruction."""
    return [(int(address, 16), "".join(bytes.fromhex(word)[::-1].hex() for word in words.split()), text)
            for text, address, words in LINE.findall(listing)]

"""Inputs that several test files use, and ways to make those that no compiler writes."""

import re
import struct

import msgpack

import support

TARGETS = ("gfx1030", "gfx90a:xnack+", "gfx90a:xnack-")
# In address order: the linker puts templates last.
KERNELS = ["copy", "copy_twice", "_ZN5tiles7reverseEPf", "_Z9histogramPKhiPi", "_Z5spillPVf", "_Z7recursePi",
           "_Z5scaleIfEvPT_S0_i", "_Z5scaleIdEvPT_S0_i"]
COMMANDS = ("info", "list", "kernels", "notes", "descriptors")


def library():
    """A host library with two bundles: KERNELS for TARGETS, and `fill` for the same."""
    return support.link(support.hip("kernels.hip", *TARGETS), support.hip("second.hip", *TARGETS),
                        name="libtwo.so")


def code_object(target="gfx90a:xnack-"):
    return support.hip_code_object("kernels.hip", target)


def bundle(entries, alignment=1):
    """The bytes of a plain bundle of (id, payload) pairs."""
    at = 32 + sum(24 + len(entry.encode()) for entry, _ in entries)
    table, payloads = support.BUNDLE_MAGIC + struct.pack("<Q", len(entries)), b""
    for entry, payload in entries:
        payloads += bytes(-(at + len(payloads)) % alignment)
        table += struct.pack("<QQQ", at + len(payloads), len(payload), len(entry.encode())) + entry.encode()
        payloads += payload
    return table + payloads


def bundle_starts(data):
    """Good enough for our own fixtures, whose payloads hold no magic."""
    return [found.start() for found in re.finditer(support.BUNDLE_MAGIC, data)]


def images(data):
    """(id, offset, size) of each GPU image in a file."""
    return [found for start in bundle_starts(data)
            for found in support.bundle_entries(data, start) if found[2]]


def entry(target):
    return f"hipv4-amdgcn-amd-amdhsa--{target}"


def byte_lines(data):
    return "".join(f".byte {','.join(map(str, data[at:at + 64]))}\n" for at in range(0, len(data), 64))


def host(fat_binary, triple="x86_64-linux-gnu"):
    """A host object with these bytes as its fat binary."""
    text = f'.section .hip_fatbin,"a"\n.p2align 12\n.incbin "{support.saved("fat.bin", fat_binary)}"\n'
    return support.made_by("host.o", "llvm-mc-22", f"-triple={triple}", "-filetype=obj",
                           support.saved("host.s", text))


def kernel_text(name, directives):
    """Assembly for a kernel of one instruction, which states no size and has no metadata."""
    lines = "".join(f".amdhsa_{key} {value}\n" for key, value in directives.items())
    return (f".text\n.p2align 8\n.type {name},@function\n{name}: s_endpgm\n"
            f".rodata\n.p2align 6\n.amdhsa_kernel {name}\n{lines}.end_amdhsa_kernel\n")


def note_section(*notes):
    """Assembly for (owner, type, bytes) notes."""
    data = b""
    for owner, kind, content in notes:
        name = owner.encode() + b"\0"
        data += struct.pack("<III", len(name), len(content), kind)
        data += name + bytes(-len(name) % 4) + content + bytes(-len(content) % 4)
    return '.section .note,"a",@note\n.p2align 2\n' + byte_lines(data)


def with_metadata(value, processor="gfx1030"):
    """A code object with nothing but this metadata, which is a tree or its bytes."""
    packed = value if isinstance(value, bytes) else msgpack.packb(value, unicode_errors="surrogateescape")
    return support.assemble(note_section(("AMDGPU", 32, packed)), processor)


def with_kernels_named(*names):
    return with_metadata({"amdhsa.kernels": [{".name": name, ".vgpr_count": 1} for name in names]})


def with_text_at(path, address):
    """A copy of a relocatable object in which .text has an address."""
    return support.cached("moved.o", (str(path), address), lambda moved: support.tool(
        "llvm-objcopy-22", f"--change-section-address=.text={address}", path, moved))


def patched(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement):]

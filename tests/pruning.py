"""What the tests of `prune` share: small HIP programs, a stand-in runtime, and readers of our own."""

import collections
import hashlib
import re
import struct
import sys

import containers
import support
from support import FIXTURES, made_by, run, tool

TARGETS = ("gfx1030", "gfx900", "gfx90a:xnack-")
KEPT = "gfx900"  # neither the first nor the last
KERNELS = ["_Z5clearIfEvPT_", "fill", "weigh"]
X86, ARM = "x86_64-linux-gnu", "aarch64-linux-gnu"
ALLOC, NOBITS, LOAD = 2, 8, 1

Section = collections.namedtuple("Section", "name type flags address offset size content")
Segment = collections.namedtuple("Segment", "type flags offset address physical file_size size alignment")


def segments(data):
    (offset,), (count,) = struct.unpack_from("<Q", data, 32), struct.unpack_from("<H", data, 56)
    return [Segment(*struct.unpack_from("<IIQQQQQQ", data, offset + 56 * i)) for i in range(count)]


def sections(data):
    (offset,), (count, names) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<HH", data, 60)
    table = [struct.unpack_from("<IIQQQQ", data, offset + 64 * i) for i in range(count)]
    found = [Section(data[table[names][4] + name:].split(b"\0", 1)[0].decode(), kind, flags, address, at,
                     size,
                     b"" if kind == NOBITS else data[at:at + size])
             for name, kind, flags, address, at, size in table]
    return {section.name: section for section in found}


def bundles(data):
    """(offset, version of compression or None, plain bytes) for bundles that follow one another."""
    at = 0
    while found := re.compile(b"[^\0]").search(data, at):
        at = found.start()
        if data.startswith(b"CCOB", at):
            version, method = struct.unpack_from("<HH", data, at + 4)
            layout = {2: "<II8s", 3: "<QQ8s"}[version]
            size, plain_size, digest = struct.unpack_from(layout, data, at + 8)
            plain = tool("zstd", "-d", input=data[at + 8 + struct.calcsize(layout):at + size],
                         text=False).stdout
            assert (method, len(plain), hashlib.md5(plain).digest()[:8]) == (1, plain_size, digest)
        else:
            assert data.startswith(support.BUNDLE_MAGIC, at)
            entries = list(support.bundle_entries(data, at))
            size = max([32 + sum(24 + len(entry[0]) for entry in entries),
                        *(offset + size - at for _, offset, size in entries)])
            version, plain = None, data[at:at + size]
        yield at, version, plain
        at += size


def entries(plain):
    return {entry: plain[offset:offset + size] for entry, offset, size in support.bundle_entries(plain, 0)}


def fat_binary(path):
    data = path.read_bytes()
    return sections(data)[".hip_fatbin"].content if data.startswith(b"\x7fELF") else data


def contents(path, only=""):
    """For each bundle, a digest of the host's entry and of each whose id ends so."""
    return [{entry: hashlib.md5(payload).hexdigest() for entry, payload in entries(plain).items()
             if entry.endswith(only) or entry.startswith("host-")}
            for _, _, plain in bundles(fat_binary(path))]


def units(triple=X86, flags=(), second_flags=()):
    """Two translation units for TARGETS, with KERNELS between them."""
    return [support.hip("bulk.hip", *TARGETS, flags=[f"--target={triple}", "-g", *flags], name="bulk.o"),
            support.hip("second.hip", *TARGETS, flags=[f"--target={triple}", "-g", *flags, *second_flags],
                        name="a second unit with a long name.o")]


def runtime(triple=X86):
    root = "" if triple == X86 else support.download("sysroot-arm64")
    return made_by("libruntime.so", "clang-22", f"--target={triple}", "-shared", "-fPIC", "-idirafter",
                   f"{root}/usr/include", FIXTURES / "hip_runtime.c", f"{root}/usr/lib/{triple}/libzstd.so.1",
                   f"-Wl,-rpath,{root}/usr/lib/{triple}")


def main_object(triple=X86):
    return made_by("main.o", "clang-22", f"--target={triple}", "-gdwarf-4", "-fPIC", "-c",
                   FIXTURES / "unwinding_main.c")


def linked(*flags, objects=None, triple=X86):
    """A program, or with -shared a library that has a program's main function."""
    return made_by("app", "clang-22", f"--target={triple}", *flags, main_object(triple),
                   *(objects or units(triple)), runtime(triple))


def device_linked(objects, targets, flags):
    """A library of -fgpu-rdc objects."""
    return linked("-shared", "--hip-link", "-nogpulib", "-no-hip-rt", *flags,
                  *(f"--offload-arch={target}" for target in targets), objects=objects)


def start(path, triple=X86, device=KEPT, is_library=False, **options):
    """Has the dynamic loader run it against the stand-in runtime."""
    variables = {"DEVICE": device}
    if is_library:
        variables["LD_PRELOAD"] = str(path)
        empty = made_by("libmain.so", "clang-22", f"--target={triple}", "-shared", main_object(triple))
        path = made_by("starter", "clang-22", f"--target={triple}", empty)
    if triple == X86:
        return tool(str(path), env=variables, **options)
    settings = [word for pair in variables.items() for word in ("-E", "%s=%s" % pair)]
    return tool("qemu-aarch64", "-L", f"/usr/{ARM}", *settings, path, **options)


def load(library, expression="0", device=None):
    """Loads it with Debian's HIP runtime, which for a `device` has the stand-in before it."""
    variables = {"LD_PRELOAD": str(runtime()), "DEVICE": device} if device else {}
    script = f"from ctypes import *; import sys; library, n = CDLL(sys.argv[1]), c_int(); print({expression})"
    return tool(sys.executable, "-c", script, library, env=variables).stdout


def complaints(path):
    """What the checkers of ELF files have to say, without the numbers."""
    lint = tool("eu-elflint", "--gnu-ld", "--quiet", path, check=False)
    said = lint.stdout + lint.stderr
    for reader in ("readelf", "llvm-readelf-22"):
        said += tool(reader, "-a", "-W", path, check=False).stderr
    return set(re.sub(r"\b(0x[0-9a-f]+|\d+)\b", "N", said.replace(str(path), "")).splitlines())


class TestCase(containers.TestCase):
    def pruned(self, source, *flags, keep=KEPT, name="pruned", says=""):
        path = self.folder / name
        done = run("prune", "--keep", keep, *flags, self.path_of(source), "-o", path)
        self.assertRegex(done.stderr, says or r"\A\Z")
        return path

    def assert_refused(self, source, message, *flags, keep=KEPT, status=2):
        source = self.path_of(source)
        before = set(self.folder.iterdir())
        done = run("prune", "--keep", keep, *flags, source, "-o", self.folder / "refused", status=status)
        self.assertRegex(done.stderr, message)
        self.assertEqual((done.stdout, set(self.folder.iterdir())), ("", before))

    def assert_no_new_complaints(self, path, original):
        self.assertEqual(complaints(path) - complaints(original), set())

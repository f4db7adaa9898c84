"""What the tests share: the program under test, the reference tools, and inputs made with those."""

import ctypes
import fcntl
import functools
import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures"
BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
SANITIZER_EXIT = 99
TIME_LIMIT = 300


def build_folder():
    return Path(os.environ.get("GFXDUMP_BUILD", ROOT / "build/strict"))


def program(name="gfxdump"):
    """A program of the build under test."""
    return build_folder() / name


def kind_of(build):
    settings = (build / "CMakeCache.txt").read_text()
    return ("sanitized" if "GFXDUMP_SANITIZE:BOOL=ON" in settings else
            "threads" if "GFXDUMP_SANITIZE_THREADS:BOOL=ON" in settings else "strict")


def is_sanitized():
    return kind_of(build_folder()) == "sanitized"


def environment(**changes):
    clean = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    options = f"exitcode={SANITIZER_EXIT}"
    return {**clean, "TERM": "xterm", "ASAN_OPTIONS": options, "UBSAN_OPTIONS": options,
            "TSAN_OPTIONS": options, **changes}


def run(*args, status=0, name="gfxdump", text=True, env=None, **options):
    """Runs our program. It must exit with `status`, or with None in any way but a crash."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIME_LIMIT, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([program(name), *map(str, args)], env=environment(**(env or {})), **options)
    done.stderr = (done.stderr or b"").decode()
    if done.returncode < 0 or done.returncode == SANITIZER_EXIT or status not in (None, done.returncode):
        raise AssertionError(f"{name} {' '.join(map(str, args))} exited with {done.returncode}, "
                             f"not {status}:\n{done.stderr[:4000]}")
    if text and done.stdout is not None:
        done.stdout = done.stdout.decode()
    return done


def rows(command, *args, **options):
    """The array in a command's JSON."""
    done = run(command, "--json", *args, **options)
    document = json.loads(done.stdout)
    assert document.pop("schema") == 1
    assert document.pop("incomplete", False) in {0: [False], 1: [False, True], 2: [True]}[done.returncode]
    (array,) = document.values()
    return array


def commands():
    """The names of the commands, as help lists them."""
    return re.findall(r"^  (\S+)", run("--help").stdout.split("Commands:")[1].split("Options:")[0], re.M)


def tool(name, *args, text=True, check=True, **options):
    """Runs a reference tool, and returns the finished process. A missing tool is a failure."""
    if not shutil.which(name):
        raise AssertionError(f"{name} is missing; 'make test' installs it on Debian")
    done = subprocess.run([name, *map(str, args)], capture_output=True, text=text, timeout=TIME_LIMIT,
                          **options)
    if check and done.returncode:
        raise AssertionError(f"{name} {' '.join(map(str, args))} failed:\n{done.stderr[:1000]}")
    return done


def allow_debugging():
    """Lets our program read this process's memory, where the system restricts that."""
    set_ptracer, anyone = 0x59616d61, ctypes.c_long(-1)
    ctypes.CDLL(None).prctl(set_ptracer, anyone)


def cached(name, key, make):
    """The path of an input that make(path) writes, once for each `key`. Builds side by side share them."""
    folder = ROOT / "build/fixtures" / hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / f".made-{name}").exists():
            make(folder / name)
            (folder / f".made-{name}").touch()
    return folder / name


def _key(item):
    """Files in the source tree count by their content, since they are edited."""
    if isinstance(item, Path) and ROOT / "tests" in item.parents:
        return [item.read_bytes()] + [header.read_bytes() for header in sorted(item.parent.glob("*.h"))]
    return str(item)


def made_by(name, command, *args):
    """The file that a tool writes with `-o`."""
    return cached(name, [command, *map(_key, args)], lambda path: tool(command, *args, "-o", path))


def saved(name, content):
    """A file with this text or these bytes."""
    data = content.encode() if isinstance(content, str) else bytes(content)
    return cached(name, hashlib.sha256(data).digest(), lambda path: path.write_bytes(data))


def hip(source, *targets, flags=(), name="host.o"):
    """Compiles HIP without ROCm; by default to a host object. `source` is a path or a fixture's name."""
    mode = [] if "-S" in flags else ["-c"]
    return made_by(name, "clang-22", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-fPIC", *mode,
                   *(f"--offload-arch={target}" for target in targets), *flags, FIXTURES / source)


def hip_code_object(source, target, flags=()):
    return hip(source, target, flags=["--cuda-device-only", "--no-gpu-bundle-output", *flags], name="hip.co")


def hip_assembly(source, target, flags=()):
    """The compiler's own assembly text."""
    return hip(source, target, flags=["--cuda-device-only", "-S", *flags], name="hip.s").read_text()


def opencl(source, target, flags=(), compiler="clang-22"):
    """Compiles OpenCL C to a relocatable code object, or with -S to assembly."""
    mode = [] if "-S" in flags else ["-c"]
    return made_by("opencl.o", compiler, "-x", "cl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa",
                   "-nogpulib", "-O2", f"-mcpu={target}", *mode, *flags, FIXTURES / source)


def assemble(text, processor, flags=(), assembler="llvm-mc-22", triple="amdgcn-amd-amdhsa"):
    """Assembles text to a relocatable code object."""
    return made_by("assembled.o", assembler, f"-triple={triple}", f"-mcpu={processor}", "-filetype=obj",
                   *flags, saved("source.s", text))


def link(*objects, flags=(), name="linked.so"):
    """Links code objects, or host objects, into a shared object."""
    return made_by(name, "ld.lld-22", "-shared", *flags, *objects)


def download(name):
    path = ROOT / "downloads" / name
    if not path.exists():
        raise AssertionError(f"{path} is missing; 'make test' downloads it")
    return path


def rocrand():
    return download("librocrand.so")


def bundle_entries(data, start):
    """(id, offset in `data`, size) for each entry of the plain bundle at `start`."""
    (count,) = struct.unpack_from("<Q", data, start + len(BUNDLE_MAGIC))
    at = start + len(BUNDLE_MAGIC) + 8
    for _ in range(count):
        offset, size, id_size = struct.unpack_from("<QQQ", data, at)
        yield data[at + 24:at + 24 + id_size].decode(), start + offset, size
        at += 24 + id_size


@functools.cache
def rocrand_objects():
    """rocRAND's seven code objects by target id, in file order, cut out without our program."""
    data = rocrand().read_bytes()
    objects = {entry.split("--")[1]: saved("rocrand.co", data[offset:offset + size])
               for entry, offset, size in bundle_entries(data, data.index(BUNDLE_MAGIC)) if size}
    assert len(objects) == 7
    return objects


class TestCase(unittest.TestCase):
    maxDiff = 4000
    builds = ("strict", "sanitized")  # the kinds that it runs on

    @functools.cached_property
    def folder(self):
        """An empty folder that lasts for this test."""
        folder = tempfile.TemporaryDirectory(prefix="gfxdump-")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def assert_same_lines(self, ours, expected):
        """As assertEqual, but quick to report on megabytes of text."""
        for number, pair in enumerate(zip(ours.splitlines(True), expected.splitlines(True)), 1):
            if pair[0] != pair[1]:
                self.fail(f"line {number} differs:\n    ours: {pair[0]!r}\nexpected: {pair[1]!r}")
        self.assertEqual(len(ours), len(expected), "one text is only the start of the other")

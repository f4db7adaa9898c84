"""`prune` between the tools that packagers run. The dynamic loader judges each result."""

import os
import re
import shutil

import pruning
import support
from pruning import KEPT, contents, linked, sections, start
from support import tool


def patchelf(program):
    def run(path):
        """As auditwheel does: a longer search path, and then one more library."""
        tool(program(), "--set-rpath", f"{pruning.runtime().parent}:$ORIGIN/{'long' * 20}", path)
        tool(program(), "--add-needed", "libm.so.6", path)
    return run


def find_debuginfo(path):
    """As in an RPM build, with dwz and the compressed table of symbols."""
    top = path.parent / f"{path.name}.rpm"
    installed = top / "root/usr/lib/app"
    installed.parent.mkdir(parents=True)
    (top / "build").mkdir()
    shutil.copy(path, installed)
    tool("find-debuginfo", "-m", "--run-dwz", "--dwz-low-mem-die-limit", "10000000", top / "build",
         env={**os.environ, "RPM_BUILD_ROOT": str(top / "root"), "RPM_BUILD_DIR": str(top / "build"),
              "RPM_PACKAGE_NAME": "app", "RPM_PACKAGE_VERSION": "1", "RPM_PACKAGE_RELEASE": "1",
              "RPM_ARCH": "x86_64"})
    assert ".debug_info" not in sections(installed.read_bytes()), "find-debuginfo passed the file over"
    shutil.copy(installed, path)
    shutil.rmtree(top)


TOOLS = {
    "old_patchelf": patchelf(lambda: "patchelf"),
    "new_patchelf": patchelf(lambda: str(support.download("patchelf/bin/patchelf"))),
    "strip": lambda path: tool("strip", path),
    "llvm_strip": lambda path: tool("llvm-strip-22", path),
    "eu_strip": lambda path: tool("eu-strip", path),
    "merge_notes": lambda path: tool("objcopy", "--merge-notes", path),
    "dwz": lambda path: tool("dwz", path),
    "find_debuginfo": find_debuginfo,
}
SEQUENCES = [
    ["prune", "strip", "eu_strip"],
    ["prune", "old_patchelf", "strip"],
    ["prune", "new_patchelf", "find_debuginfo"],
    ["new_patchelf", "prune", "new_patchelf", "llvm_strip"],
]
KINDS = {"library": "-shared", "pie": "-pie", "fixed": "-no-pie"}


def build(linker, kind):
    """dwz does not read clang's DWARF 5."""
    flags = ["-gdwarf-4"]
    return linked(f"-fuse-ld={linker}", KINDS[kind], "-Wl,--build-id", objects=pruning.units(flags=flags))


class Packaging(pruning.TestCase):
    def after(self, original, steps):
        """What the file prints after those steps, or None if a tool or the loader refuses it."""
        path = shutil.copy(original, self.folder / "app")
        for step in steps:
            if step == "prune":
                size = path.stat().st_size
                self.pruned(path).replace(path)
                self.assertLess(path.stat().st_size, size - (190 << 10), steps)
                continue
            try:
                TOOLS[step](path)
            except AssertionError:
                return None
        done = start(path, is_library=self.kind == "library", check=False)
        if done.returncode or done.stderr:
            return None
        if "prune" in steps:
            self.assertEqual(contents(path), contents(original, KEPT), steps)
        return done.stdout

    def check(self, linker, kind):
        self.kind, original = kind, build(linker, kind)
        expected = self.after(original, [])
        self.assertEqual(sorted(re.findall(r"kernel (\S+)", expected)), pruning.KERNELS)
        for name in TOOLS:
            with self.subTest(name):
                self.assertEqual(self.after(original, [name, "prune"]), expected)
                self.assertEqual(self.after(original, ["prune", name]), expected)
        for steps in SEQUENCES:
            with self.subTest(steps):
                self.assertEqual(self.after(original, steps), expected)


class RealFiles(pruning.TestCase):
    def test_rocrand_as_in_a_wheel_and_then_in_an_rpm(self):
        version = "library.rocrand_get_version(byref(n)), n.value"
        kernels = pruning.load(support.rocrand(), device="gfx1030")
        repaired = shutil.copy(support.rocrand(), self.folder / "repaired.so")
        tool(str(support.download("patchelf/bin/patchelf")), "--set-rpath", "$ORIGIN", repaired)
        for original in (repaired, support.rocrand()):
            path = self.pruned(original, keep="gfx1030")
            self.assertLess(path.stat().st_size, 15_000_000)
            for name in ("merge_notes", "eu_strip"):
                self.assertEqual(pruning.load(path, device="gfx1030"), kernels)
                TOOLS[name](path)
            self.assertEqual(pruning.load(path, version), "0 201009\n")


class Debugging(pruning.TestCase):
    def test_debug_information_is_split_off_and_joined_again(self):
        for linker in ("bfd", "gold", "lld"):
            path = self.pruned(build(linker, "pie"))
            debug, stripped, joined = (self.folder / name for name in ("debug", "stripped", "joined"))
            self.assertEqual(tool("objcopy", "--only-keep-debug", path, debug).stderr, "")
            tool("eu-strip", "-f", debug, "-o", stripped, path)
            tool("eu-unstrip", stripped, debug, "-o", joined)
            self.assertEqual(*(sections(each.read_bytes())[".debug_info"].content for each in (joined, path)))


for linker in ("bfd", "gold", "lld"):
    for kind in KINDS:
        setattr(Packaging, f"test_{linker}_{kind}", lambda self, a=linker, b=kind: self.check(a, b))

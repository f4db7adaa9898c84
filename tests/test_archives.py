"""Static libraries and packages, one inside another, and the limits on what they unpack to."""

import bz2
import gzip
import lzma
import os
import random
import struct
import tarfile
import zipfile
from pathlib import Path

import containers
import inputs
import support
from containers import TARGETS, fat_binary, held, library, payload, tar, zipped, zstd
from inputs import patched
from support import rows, run, tool

LONG_NAME = "a name that is too long for a header, größe.o"
COMPRESSORS = (gzip.compress, lzma.compress, bz2.compress, zstd)


def files():
    return [("README", b"nothing here\n"), ("lib/libfirst.so", library()), ("empty", b""),
            (f"{'deep/' * 30}模型.co", payload("gfx906"))]


def held_by_files(prefix=""):
    return held(prefix + files()[1][0]) + held(prefix + files()[3][0], None, ["gfx906"])


class StaticLibraries(containers.TestCase):
    def make(self, command, name="lib.a"):
        """Of two objects with GPU code, and a file of odd size between them."""
        symbol = support.made_by("symbol.o", "clang-22", "-c", support.FIXTURES / "openmp.c")
        members = {
            "a.o": inputs.host(fat_binary()).read_bytes(), "odd": b"123",
            LONG_NAME: inputs.host(fat_binary("--compress")).read_bytes(), "symbol.o": symbol.read_bytes()}
        for member, content in members.items():
            self.write(member, content)
        (self.folder / name).unlink(missing_ok=True)
        tool(*command.split(), name, *members, cwd=self.folder)
        return self.folder / name

    def test_every_flavour(self):
        for command in ("ar rc", "ar rcS", "ar rcT", "llvm-ar-22 rcT",
                        *(f"llvm-ar-22 --format={form} rc" for form in ("gnu", "bsd", "coff"))):
            self.assert_holds(self.make(command), held("a.o") + held(LONG_NAME))

    def test_a_windows_library(self):
        names = ("one.obj", LONG_NAME)
        compiled = support.hip("second.hip", *TARGETS, flags=["--target=x86_64-pc-windows-gnu"])
        for name in names:
            self.write(name, compiled.read_bytes())
        tool("llvm-lib-22", "/out:my.lib", *names, cwd=self.folder)
        listed = rows("kernels", self.folder / "my.lib")
        self.assertCountEqual([(row["member"], row["target"], row["name"]) for row in listed],
                              [(name, target, "fill") for name in names for target in TARGETS])

    def test_a_thin_one_needs_its_members(self):
        path = self.make("ar rcT")
        self.assertEqual([row["file"] for row in rows("list", self.folder)],
                         [str(self.folder / name) for name in (LONG_NAME, LONG_NAME, "a.o", "a.o")])
        self.assertIn("found only from its own file", run("-", input=path.read_bytes(), status=2).stderr)
        (self.folder / "a.o").unlink()
        self.assert_damaged(path, held(LONG_NAME), "lib.a!a.o: cannot open: No such file")
        os.mkfifo(self.folder / "a.o")
        self.assert_damaged(path, held(LONG_NAME), "lib.a!a.o: cannot open: it is not a regular file")

    def test_a_thin_one_can_point_into_another(self):
        self.make("ar rc", name="inner.a")
        tool("ar", "rcT", "outer.a", "inner.a", cwd=self.folder)
        self.assert_holds(self.folder / "outer.a", held("inner.a") * 2)

    def test_info_counts_it_as_one_library(self):
        path = self.make("ar rc")
        self.assertEqual([(row["member"], row["objects"]) for row in rows("info", path)], [(None, 2)] * 2)
        self.assertRegex(run("kernels", path).stdout, r"\AFILE .*\na\.o +gfx1030 .* fill\n")

    def test_a_cut_between_members_is_noticed(self):
        for form in ("gnu", "bsd"):
            data = self.make(f"llvm-ar-22 --format={form} rc").read_bytes()
            last = data.rindex(b"`\n") - 58
            self.assert_damaged(data[:last],
                                held("a.o") + held(LONG_NAME), "the index names a member.*truncated")
            self.assert_no_cut_passes(data, first=9, last=len(data) - 8)

    def test_a_damaged_member_does_not_hide_its_siblings(self):
        data = self.make("ar rc").read_bytes()
        start = data.index(b"\x7fELF")
        self.assert_damaged(patched(data, start + 4, b"\x09"), held(LONG_NAME),
                            f"input!a.o: at {start + 4:#x}: ELF class 9")
        self.assert_damaged(patched(data, start - 2, b"??"), held() + held(bundle=1),
                            f"at {start - 60:#x}: the header of a member is damaged")
        self.assert_survives_damage(data, random.Random(5))


class Packages(containers.TestCase):
    def test_zip(self):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            for zip64 in (False, True):
                data = zipped(files(), method, zip64)
                self.assert_holds(data, held_by_files())
                self.assertEqual(
                    {(row["compressed"], row["offset"] is None) for row in rows("list", self.path_of(data))},
                    {(method != zipfile.ZIP_STORED,) * 2})
        self.assert_holds("-", held_by_files(), input=zipped(files()))
        self.assert_holds(zipped(files(), zipfile.ZIP_STORED), held_by_files(), "--verify")

    def test_a_zip_whose_directory_needs_zip64(self):
        self.assert_holds(zipped([(f"{n}", b"") for n in range(1 << 16)] + files(), zipfile.ZIP_STORED),
                          held_by_files())

    def test_tar_plain_and_compressed(self):
        for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
            self.assert_holds(tar(files(), format=form), held_by_files())
        for compress in COMPRESSORS:
            self.assert_holds(compress(tar(files())), held_by_files())

    def test_older_forms_of_tar_and_cpio(self):
        self.write("lib.so", library())
        for command in ("tar --format=v7 -c lib.so", "cpio -oH odc", "cpio -oH crc"):
            data = tool(*command.split(), input=b"lib.so\n", text=False, cwd=self.folder).stdout
            for wrap in (bytes, lzma.compress):
                self.assert_holds(wrap(data), held("lib.so"))
            self.assert_no_cut_passes(data, first=512, last=len(data.rstrip(b"\0")))

    def test_bytes_before_a_zip_and_after_others(self):
        for start in (b"#!/usr/bin/python3\n", Path("/bin/true").read_bytes()):
            self.assert_holds(start + zipped(files()), held_by_files())
        self.assert_holds(gzip.compress(library()) + bytes(200_000), held())
        for end in (b"signature", b"signature" * 200):
            found, messages = self.extracted(tar(files()) + end)
            self.assert_same_images(found, held_by_files())
            self.assertRegex(messages, r"\A.*bytes after the archive's end mark.*\n\Z")

    def test_zstd_with_a_long_window(self):
        self.assert_holds(tool("zstd", "--long=30", input=library(), text=False).stdout, held())

    def test_links_count_once_and_holes_are_filled(self):
        self.write("tree/lib.so", library())
        os.link(self.folder / "tree/lib.so", self.folder / "tree/same.so")
        (self.folder / "tree/soft.so").symlink_to("lib.so")
        with (self.folder / "tree/sparse").open("wb") as sparse:
            sparse.seek(1 << 20)
            sparse.write(payload("gfx906"))
        tool("tar", "--sparse", "--sort=name", "-cf", self.folder / "a.tar", "-C", self.folder / "tree", ".")
        self.assert_holds(self.folder / "a.tar", held("lib.so") + held("sparse", None, ["gfx906"]))

    def test_single_compressed_files(self):
        for compress in COMPRESSORS:
            self.assert_holds(compress(library()), held())
            self.assert_holds(compress(library()[:5000]) + compress(library()[5000:]), held())
            self.assertIn("no GPU code", run(self.path_of(compress(b"")), status=1).stderr)

    def test_deb(self):
        self.write("tree/usr/lib/libfirst.so", library())
        self.write("tree/DEBIAN/control", b"Package: first\nVersion: 1\nArchitecture: all\n")
        for method, suffix in (("xz", ".xz"), ("zstd", ".zst"), ("none", "")):
            tool("dpkg-deb", f"-Z{method}", "--build", self.folder / "tree", self.folder / "a.deb")
            self.assert_holds(self.folder / "a.deb", held(f"data.tar{suffix}!usr/lib/libfirst.so"))
        data = (self.folder / "a.deb").read_bytes()
        self.assert_damaged(data[:data.index(b"data.tar")], [], "ends before its data.tar")

    def test_rpm(self):
        source = self.write("libfirst.so", library())
        spec = self.write(
            "a.spec", "Name: first\nVersion: 1\nRelease: 1\nSummary: s\nLicense: MIT\nAutoReqProv: no\n"
            f"%description\n%install\ninstall -D {source} %{{buildroot}}/lib/libfirst.so\n"
            "%files\n/lib/libfirst.so\n".encode())
        for method in ("w9.gzdio", "w3.zstdio"):
            settings = [f"_topdir {self.folder}", f"_dbpath {self.folder}/db", f"_binary_payload {method}",
                        "__os_install_post %{nil}", "_build_id_links none"]
            tool("rpmbuild", "-bb", *(f"--define={setting}" for setting in settings), spec)
            (path,) = self.folder.glob("RPMS/*/*.rpm")
            self.assert_holds(path, held("lib/libfirst.so"))
        self.assert_no_cut_passes(path.read_bytes())

    def test_conda(self):
        data = zipped([("metadata.json", b"{}"), ("pkg-a.tar.zst", zstd(tar(files())))], zipfile.ZIP_STORED)
        self.assert_holds(data, held_by_files("pkg-a.tar.zst!"))

    def test_any_order_of_nesting(self):
        self.write("x.o", inputs.host(fat_binary("--compress")).read_bytes())
        tool("ar", "rc", "libx.a", "x.o", cwd=self.folder)
        wheel = zipped([("p/libx.a.xz", lzma.compress((self.folder / "libx.a").read_bytes()))])
        path = self.path_of(gzip.compress(tar([("one.whl", wheel), ("two.so", library())])))
        self.assert_holds(path, held("one.whl!p/libx.a.xz!x.o") + held("two.so"))
        self.assertEqual([(row["member"], row["kernels"]) for row in rows("info", "-t", "gfx900", path)],
                         [("one.whl!p/libx.a.xz", 1), ("two.so", 1)])
        place = f"{path}!one.whl!p/libx.a.xz!x.o"
        self.assertEqual(rows("list", path)[0]["location"], f"{place}: bundle 0, gfx1030")
        for command in ("kernels", "notes", "descriptors", "disasm"):
            self.assertEqual([row["member"] for row in rows(command, "-k", "fill", "-t", "gfx900", path)],
                             ["one.whl!p/libx.a.xz!x.o", "two.so"])
        self.assertIn(f"; {place}, bundle 0, gfx900\n", run("disasm", path).stdout)
        self.assertIn(f"\n{place}(bundle 0, gfx900):", run("objdump", "-d", path).stdout)

    def test_a_large_member_goes_through_a_temporary_file(self):
        path = self.path_of(zipped([("large", bytes(40 << 20) + payload("gfx900"))]))
        self.assert_holds(path, held("large", None, ["gfx900"]))
        self.assertIn("TMPDIR names another folder", run(path, env={"TMPDIR": "/nowhere"}, status=2).stderr)

    def test_names_stay_text_and_stay_in_the_folder(self):
        names = ["../../up.co", "/root.co", "esc\x1b[2J.co"]
        path = self.path_of(tar([(name, payload("gfx900")) for name in names]))
        written = rows("extract", "-o", self.folder / "out", path)
        self.assertEqual([row["member"] for row in written], names)
        self.assertEqual(sorted(os.listdir(self.folder / "out")),
                         ["esc__2J-gfx900.co", "root-gfx900.co", "up-gfx900.co"])
        for command in ("info", "list", "kernels", "notes", "disasm"):
            self.assertNotIn("\x1b", run(command, path).stdout)


class DamagedPackages(containers.TestCase):
    def three(self):
        return [(name, library()) for name in ("a.so", "b.so", "c.so")]

    def test_no_cut_passes_for_whole(self):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self.assert_no_cut_passes(zipped(files(), method))
        whole = tar(files(), format=tarfile.GNU_FORMAT)
        end = -(-len(whole.rstrip(b"\0")) // 512) * 512
        self.assert_no_cut_passes(whole, first=265, last=end + 1)
        for compress in COMPRESSORS:
            self.assert_no_cut_passes(compress(whole), first=10)
            self.assert_no_cut_passes(compress(library()), first=10)
        self.assert_damaged(gzip.compress(whole[:end]), held_by_files(), "no end mark")

    def test_what_comes_before_the_cut_is_read(self):
        for data in (zipped(self.three()), zipped(self.three(), zipfile.ZIP_STORED), tar(self.three())):
            self.assert_damaged(data[:data.index(b"c.so") + 10], held("a.so") + held("b.so"), "truncated")

    def test_a_damaged_zip_member_does_not_hide_its_siblings(self):
        data = zipped(self.three())
        start = data.index(b"b.so") + 4
        for offset, replacement, message in ((start, b"\xff" * 8,
                                              f"input!b.so: at {start:#x}: the member is damaged"),
                                             (start - 34, b"XX", "the header of a member is damaged")):
            self.assert_damaged(patched(data, offset, replacement), held("a.so") + held("c.so"), message)

    def test_a_damaged_tar_header_does_not_hide_its_siblings(self):
        data = tar(self.three())
        start = data.index(b"b.so")
        for wrap in (bytes, gzip.compress):
            self.assert_damaged(
                wrap(patched(data, start, b"X")),
                held("a.so") + held("c.so"),
                rf"\Agfxdump: .*input: at {start:#x}: the header of a member is damaged.*\n\Z")

    def test_damage_at_the_start_or_in_the_directory(self):
        rest, data = held("b.so") + held("c.so"), zipped(self.three())
        self.assert_damaged(patched(tar(self.three()), 0, b"X"), rest, "at 0x0: the header of a member")
        self.assert_damaged(patched(data, 0, b"X"), rest, "at 0x0: the header of a member")
        self.assert_damaged(patched(data, data.rindex(b"PK\1\2"), b"X"), held("a.so") + rest, "directory")

    def test_an_encrypted_member(self):
        data = zipped(self.three())
        locked = patched(patched(data, 6, b"\1"), data.index(b"PK\1\2") + 8, b"\1")
        self.assert_damaged(locked, held("b.so") + held("c.so"), "input!a.so: .*is encrypted")

    def test_wrong_checksums(self):
        data = gzip.compress(tar(self.three()))
        for place in (8, 4):
            for rest in (b"", bytes(512), data):
                path = self.path_of(patched(data, len(data) - place, b"1234") + rest)
                self.assertRegex(run(path, status=2).stderr, "incorrect (data|length) check")
        for method, flags in ((zipfile.ZIP_DEFLATED, []), (zipfile.ZIP_STORED, ["--verify"])):
            data = zipped(self.three()[:1], method)
            wrong = data.replace(data[14:18], b"1234")
            self.assertRegex(run(*flags, self.path_of(wrong), status=2).stderr, "input!a.so: .*CRC")

    def test_random_damage(self):
        chance = random.Random(6)
        for data in (zipped(files()), zipped(files(), zipfile.ZIP_STORED), tar(files()), zstd(tar(files()))):
            self.assert_survives_damage(data, chance, 40)


class Limits(containers.TestCase):
    def test_nesting(self):
        data = payload("gfx900")
        for _ in range(20):
            data = zipped([("z", data)], zipfile.ZIP_STORED)
        self.assert_damaged(data, [], "nested more than 16 deep; --max-depth")
        self.assert_holds(data, held("!".join("z" * 20), None, ["gfx900"]), "--max-depth", 20)
        self.assertIn("at most 128", run("--max-depth", 129, self.path_of(data), status=2).stderr)

    def test_declared_size(self):
        small = ("small.co", payload("gfx900"))
        self.assert_damaged(zipped([("a.so", library()), small]), held("small.co", None, ["gfx900"]),
                            "input!a.so: .*the limit is 8192; --max-size", "--max-size", "8k")
        for data in (fat_binary("--compress"), gzip.compress(library())):
            self.assert_damaged(data, [], "--max-size", "--max-size=8KiB")
            self.assert_holds(data, held(), "--max-size=1M")
        self.assertIn("needs a size", run("--max-size", "8X", self.path_of(data), status=2).stderr)

    def test_expansion(self):
        data = zipped([("bomb", b"x" * 100)])
        declared = data.replace(struct.pack("<I", 100), struct.pack("<I", 3 << 30))
        self.assert_damaged(declared, [], "input!bomb: .*500 times its size; --max-expansion")
        stream = containers.zstd_with_gap(b"x", 20 << 30, b"x")
        bundle = containers.compressed_header(3, containers.ZSTD, len(stream),
                                              (20 << 30) + 2, bytes(8)) + stream
        self.assert_damaged(bundle, [], "--max-expansion")
        padded = self.path_of(containers.zstd_with_gap(tar([("a.so", library())]), 2 << 30, b""))
        self.assert_damaged(padded, held("a.so"), "--max-expansion")
        self.assertEqual(len(rows("list", "--max-expansion", 100_000, padded)), 2)

    def test_containers_that_overlap(self):
        data = inputs.bundle([(inputs.entry("gfx900"), b"leaf")])
        for _ in range(12):
            entries = inputs.bundle([(inputs.entry("gfx900"), b"")] * 20)
            for at in range(32, len(entries), 24 + len(inputs.entry("gfx900"))):
                entries = patched(entries, at + 8, struct.pack("<Q", len(data)))
            data = entries + data
        self.assertIn("overlap too often", run("list", self.path_of(data), status=2).stderr)

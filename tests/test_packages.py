"""The .deb and the tarball, unpacked outside the checkout."""

import os
import re
import tempfile
from pathlib import Path

import installation
import support
from support import tool


class Packages(support.TestCase):
    builds = ("strict",)

    @classmethod
    def setUpClass(cls):
        temporary = tempfile.TemporaryDirectory(prefix="gfxdump packages ")
        cls.addClassCleanup(temporary.cleanup)
        root = Path(temporary.name)
        tool(support.ROOT / "scripts/package", support.build_folder(), root,
             env={**os.environ, "DPKG_DEB_COMPRESSOR_TYPE": "none", "TMPDIR": temporary.name})
        (cls.deb,), (tarball,) = root.glob("*.deb"), root.glob("*.tar.gz")
        tool("dpkg-deb", "--raw-extract", cls.deb, root / "deb")
        tool("tar", "-xf", tarball, "-C", root)
        cls.from_deb, cls.from_tarball = root / "deb", root / tarball.name.removesuffix(".tar.gz")

    def field(self, name):
        return tool("dpkg-deb", "--field", self.deb, name).stdout.strip()

    def test_the_deb_does_its_job(self):
        installation.assert_does_the_job(self, self.folder, self.from_deb / "usr/bin/gfxdump")
        self.assertEqual([*map(self.field, ("Package", "Version"))], support.run("--version").stdout.split())
        tool("md5sum", "--check", "DEBIAN/md5sums", cwd=self.from_deb)

    def test_the_deb_depends_on_each_library_that_is_linked_or_loaded(self):
        files = [self.from_deb / "usr/bin/gfxdump", *self.from_deb.glob("usr/**/libgfxdump.so")]
        named = {name.decode() for path in files
                 for name in re.findall(rb"\0(lib[\w-]+\.so\.\d+)(?=\0)", path.read_bytes())}
        self.assertLess({"libarchive.so.13", "libdw.so.1", "libzstd.so.1", "libjson-c.so.5"}, named)
        self.assertIn("libzstd.so.1", installation.dynamic(files[0], "NEEDED"))
        patterns = [f"*/lib/*-gnu*/{name}" for name in named - {"libgfxdump.so.0"}]
        found = tool("dpkg-query", "--search", *patterns).stdout
        owners = set(re.findall(rf"^(\S+):{self.field('Architecture')}:", found, re.M))
        depends = {item.split()[0] for item in self.field("Depends").split(",")}
        self.assertEqual(depends - {"libelf1", "libelf1t64"}, owners)  # which is reached through libdw

    def test_the_tarball_does_its_job_with_nothing_around_it(self):
        enter = ["chroot", self.from_tarball] if os.geteuid() == 0 else ["unshare", "-rR", self.from_tarball]
        installation.assert_does_the_job(self, self.from_tarball, *enter, "/bin/gfxdump")

    def test_each_library_inside_has_its_notice_and_its_licence(self):
        notices = (support.ROOT / "NOTICES.md").read_text()
        rows = re.findall(r"^\|.*\| `([\w.+-]+)` \|.*\| (.*) \|$", notices, re.M)
        for prefix, word in ((self.from_tarball, ""), (self.from_deb / "usr", "all")):
            folder = prefix / "share/doc/gfxdump/licenses"
            sources = set(re.findall(r"^(\S+?)(?:-\d+)? ", (folder / "sources").read_text(), re.M))
            self.assertEqual(sources, {source for source, where in rows if where.startswith(word)})
            self.assertIn("Free Software Foundation", (folder / "libiberty-dev").read_text())
        for name in ("licenses/LGPL-2.1", "licenses/LGPL-3", "licenses/GPL-3", "LICENSE", "NOTICES.md"):
            self.assertTrue((self.from_tarball / "share/doc/gfxdump" / name).is_file(), name)
        self.assertIn((support.ROOT / "LICENSE").read_text(),
                      (self.from_deb / "usr/share/doc/gfxdump/copyright").read_text())

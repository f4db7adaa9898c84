"""A clone by git URL, built as a user and as a distribution would: `make test-install`."""

import os

import installation
import support
from support import tool


class Clone(support.TestCase):
    def setUp(self):
        self.clone, self.prefix = self.folder / "a clone", self.folder / "a prefix"
        tool("git", "clone", support.ROOT.as_uri(), self.clone)

    def test_make_install_and_make_package(self):
        installation.make(self.clone, "install", f"PREFIX={self.prefix}")
        needed = installation.dynamic(self.prefix / "bin/gfxdump", "NEEDED")
        self.assertEqual([name for name in needed if not name.startswith("ld")], ["libc.so.6"])
        installation.assert_does_the_job(self, self.folder, self.prefix / "bin/gfxdump")
        installation.make(self.clone, "package")
        (deb,) = self.clone.glob("build/packages/*.deb")
        self.assertEqual(tool("lintian", "--fail-on", "error,warning", deb, check=False).stdout, "")
        self.assertEqual(tool("git", "-C", self.clone, "status", "--porcelain").stdout, "")

    def test_clang_with_shared_dependencies_and_a_folder_for_each_architecture(self):
        build = self.folder / "a build"
        tool("cmake", "-S", self.clone, "-B", build, "-DCMAKE_C_COMPILER=clang-22", "-DGFXDUMP_WERROR=ON",
             "-DGFXDUMP_TESTS=ON", "-DGFXDUMP_SHARED_DEPENDENCIES=ON",
             f"-DCMAKE_INSTALL_PREFIX={self.prefix}", "-DCMAKE_INSTALL_LIBDIR=lib/host")
        tool("cmake", "--build", build, "--parallel", os.cpu_count(), "--target", "install")
        self.assertIn("libzstd.so.1", installation.dynamic(self.prefix / "bin/gfxdump", "NEEDED"))
        installation.assert_does_the_job(self, self.folder, self.prefix / "bin/gfxdump")
        headers = tool("pkg-config", "--variable=includedir", "gfxdump",
                       env={**os.environ, "PKG_CONFIG_PATH": self.prefix / "lib/host/pkgconfig"})
        self.assertTrue(os.path.samefile(headers.stdout.strip().replace("\\", ""), self.prefix / "include"))

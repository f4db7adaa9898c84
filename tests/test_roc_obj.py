"""`roc-obj-ls` and `roc-obj-extract`, beside the originals from Debian's hipcc."""

import ctypes
import gzip
import os
import re
import subprocess

import containers
import inputs
import support
from containers import TARGETS, fat_binary, payload
from support import rows, run


def original(name, *args, **options):
    options = options if "input" in options else {"stdin": subprocess.DEVNULL, **options}
    return support.tool("perl", support.download("hipcc") / "usr/bin" / name, *args, check=False, **options)


def uris(*paths):
    return [line.split()[2] for line in run("roc-obj-ls", *paths).stdout.splitlines()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Listing(support.TestCase):
    def test_the_original_s_lines(self):
        odd = self.write("a b&c,100%+[x].so", inputs.library().read_bytes())
        windows = support.hip("second.hip", *TARGETS, flags=["--target=x86_64-pc-windows-gnu"])
        for args in ([support.rocrand()], ["-v", inputs.library(), support.rocrand()], ["--", odd.name],
                     [windows], []):
            self.assertEqual(run("roc-obj-ls", *args, cwd=self.folder).stdout,
                             original("roc-obj-ls", *args, cwd=self.folder).stdout)

    def test_the_original_s_exit_codes(self):
        for args in (["/bin/sh"], [self.folder / "absent"], [inputs.library(), "/bin/sh"], ["-h"]):
            run("roc-obj-ls", *args, status=original("roc-obj-ls", *args).returncode)
        self.assertIn("'-d' is not supported", run("roc-obj-ls", "-d", inputs.library(), status=2).stderr)
        self.assertIn("save it to a file", run("roc-obj-ls", "-", input=fat_binary(), status=2).stderr)

    def test_names_that_the_original_spoils(self):
        for name in ("a#b?c.so", "größe.so"):
            uri = uris(self.write(name, containers.library()))[2]
            self.assertEqual(run("roc-obj-extract", "-o", "-", uri, text=False).stdout, payload("gfx900"))

    def test_links_choose_the_commands(self):
        for name in ("roc-obj-ls", "roc-obj-extract"):
            (self.folder / name).symlink_to(support.program())
        copy = self.write("roc-obj", (support.download("hipcc") / "usr/bin/roc-obj").read_bytes())
        copy.chmod(0o755)
        support.tool(copy, "-t", "gfx900", "-o", self.folder / "out", inputs.host(fat_binary("--compress")),
                     env=support.environment(), stdin=subprocess.DEVNULL, check=False)  # it always exits 1
        self.assertEqual(list(contents(self.folder / "out").values()), [payload("gfx900")])


class Extraction(support.TestCase):
    def test_the_original_s_files_messages_and_exit_codes(self):
        path = self.write("my lib.so", containers.library())
        host, first, second = uris(path)
        base = first.split("#")[0]
        cases = [([first, second], ""), ([], f"{host}\n{first}\n"), (["-v", host, first], f"{second}\n"),
                 ([base], ""), ([f"{base}?offset=4096"], ""), ([f"FILE{base[4:]}#size=9&offset=0"], ""),
                 ([f"{base}#offset=9&size=999999", "file://absent", "other://x", first], ""), ([], ""),
                 (["-o", "absent", first], ""), (["-o", "-", first, second], "")]
        for number, (args, lines) in enumerate(cases):
            ours, theirs = self.folder / f"ours{number}", self.folder / f"theirs{number}"
            ours.mkdir()
            theirs.mkdir()
            expected = original("roc-obj-extract", *args, input=lines.encode(), cwd=theirs, text=False)
            done = run("roc-obj-extract", *args, input=lines.encode(), cwd=ours, text=False,
                       status=expected.returncode)
            self.assertEqual(contents(ours), contents(theirs))
            if args:
                said = re.sub(b"DD Command: .*\n", b"", expected.stdout)
                self.assertEqual(done.stdout, said.replace(b"my%20lib", b"my lib"))

    def test_a_list_from_windows_and_numbers_in_hex(self):
        data = inputs.library().read_bytes()
        _, offset, size = inputs.images(data)[0]
        uri = f"file://{inputs.library()}#offset={offset:#x}&size={size:#x}"
        run("roc-obj-extract", "-o", self.folder, input=f"\ufeff{uri}&size=0\r{uri}\r\n\r\n".encode())
        self.assertEqual(contents(self.folder),
                         {f"libtwo.so-offset{offset:#x}-size{size:#x}.co": data[offset:offset + size]})

    def test_what_is_not_in_the_file_as_it_is(self):
        mixed = inputs.host(fat_binary("--compress") + fat_binary() + containers.compressed(fat_binary(), 1))
        for number, path in enumerate((mixed, self.write("packed", gzip.compress(mixed.read_bytes())))):
            lines = [line.split() for line in run("roc-obj-ls", path).stdout.splitlines()]
            ids = ["host-x86_64-unknown-linux-gnu-", *map(inputs.entry, TARGETS)]
            self.assertEqual([line[:2] for line in lines],
                             [[bundle, entry] for bundle in "123" for entry in ids])
            self.assertEqual([run("roc-obj-extract", "-o-", line[2], text=False).stdout for line in lines],
                             [b"", *map(payload, TARGETS)] * 3)
            (self.folder / f"{number}").mkdir()
            run("roc-obj-extract", "-o", self.folder / f"{number}", *(line[2] for line in lines))
            self.assertCountEqual(contents(self.folder / f"{number}").values(), [*map(payload, TARGETS)] * 3)
            self.assertEqual([row["target"] for row in rows("kernels", lines[2][2])], ["gfx900"])
            self.assertIn("there is no image 9", run(f"{lines[2][2][:-1]}9", status=2).stderr)

    def test_the_memory_of_a_process(self):
        code = ctypes.create_string_buffer(b"some bytes")
        support.allow_debugging()
        pid, address = os.getpid(), ctypes.addressof(code)
        run("roc-obj-extract", f"memory://{pid}#offset={address}&size=4", cwd=self.folder)
        self.assertEqual(contents(self.folder), {f"pid{pid}-offset{address}-size4.co": b"some"})

    def test_a_full_disk_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            done = run("roc-obj-extract", "-o", "-", uris(inputs.library())[1], stdout=full, status=1)
        self.assertIn("No space", done.stderr)

"""`report`, as headless Chromium shows it."""

import json
import os
import re
import shlex
import stat
from pathlib import Path

import containers
import inputs
import reference
import support
import test_kpack
from browser import Browser
from support import rows, run, tool

MARKUP = '</script><img src=x onerror="window.broken=1"><!--<script>&amp;\'`${1}`'
CELLS = "[...e.cells].map(cell => cell.textContent)"
SPILL = "_Z5spillPVf"


def naming(*paths):
    """A code object whose lines are said to be the first of each of these files."""
    body = "".join(f'#line 1 "{path}"\np[{index}] = {index + 70};\n' for index, path in enumerate(paths))
    source = support.saved("quote.cl", f"kernel void k(volatile global int *p) {{\n{body}}}")
    return support.link(support.opencl(source, "gfx900", ["-g", "-fdebug-compilation-dir=."]))


class Page(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *args, link="", status=0):
        run("report", "-o", self.folder / "a page.html", *args, status=status)
        self.browser.open(self.folder / "a page.html", link)
        return self.browser

    def tearDown(self):
        page = self.browser
        self.assertEqual(page.seen("Runtime.exceptionThrown") + page.seen("Log.entryAdded"), [])
        self.assertEqual(len(page.seen("Network.requestWillBeSent")), 1)  # for the page itself

    def names(self):
        return self.browser.each("#kernels a", "new URLSearchParams(e.hash.slice(1)).get('kernel')")

    def test_the_overview_has_what_the_metadata_says(self):
        objects = support.rocrand_objects()
        page = self.open("--max-code=1K", support.rocrand())
        self.assertEqual([(row[0], row[2], row[4]) for row in page.each("#targets tbody tr", CELLS)], [
            (target, "80", f"{path.stat().st_size / 2**20:.1f} MiB") for target, path in objects.items()])
        self.assertEqual(len(self.names()), 100)
        page.click("#more")
        self.assertEqual(len(self.names()), 200)
        page.click("#targets tbody tr:nth-child(2) a")
        stated = reference.stated_kernels(objects["gfx803"])
        keys = {1: ".vgpr_count", 3: ".sgpr_count", 5: ".sgpr_spill_count", 6: ".group_segment_fixed_size"}
        shown = dict(zip(self.names(), page.each("#kernels tbody tr", CELLS)))
        self.assertEqual(
            {name: [row[column] for column in keys] for name, row in shown.items()},
            {name: [f"{kernel[key]:,}" for key in keys.values()] for name, kernel in stated.items()})
        circles = [re.match(r"(\d+) kernels?: (\d+) VGPRs", text) for text in page.each("#chart circle")]
        self.assertCountEqual([int(found[2]) for found in circles for _ in range(int(found[1]))],
                              [kernel[".vgpr_count"] for kernel in stated.values()])
        page.click("#chart circle:last-of-type")
        self.assertEqual([stated[name][".vgpr_count"] for name in self.names()],
                         [int(circles[-1][2])] * int(circles[-1][1]))
        self.assertEqual(page.each("#findings summary code"), ["sgpr-spills"])

    def test_sorting_searching_and_the_keyboard(self):
        page = self.open(inputs.code_object())
        sgprs = sorted(str(kernel[".sgpr_count"]).zfill(3)
                       for kernel in reference.stated_kernels(inputs.code_object()).values())
        for expected in (sgprs[::-1], sgprs):
            page.click("#kernels th:nth-child(4) button")
            self.assertEqual([row[3].zfill(3) for row in page.each("#kernels tbody tr", CELLS)], expected)
        page.press("/", *"SCALE <d")
        self.assertEqual(self.names(), ["_Z5scaleIdEvPT_S0_i"])
        page.press("Escape", "/", *"copy", "ArrowDown", "j", "Enter")
        first, second = self.names()
        self.assertEqual(page.value("[document.title, byId('overview').hidden]"), [second, True])
        page.press("k")
        self.assertEqual(page.each("#kernel h2.name"), [first])
        page.press("Escape")
        self.assertEqual(page.value("[document.activeElement.textContent, byId('kernel').hidden]"),
                         [first, True])

    def test_themes(self):
        def is_dark():
            return int(re.search(r"\d+",
                                 page.value("getComputedStyle(document.body).backgroundColor"))[0]) < 128

        for scheme in ("dark", "light"):
            self.browser.prefer(scheme)
            page = self.open(inputs.code_object())
            self.assertEqual(is_dark(), scheme == "dark")
            page.press("t")
            self.assertEqual(is_dark(), scheme != "dark")

    def test_a_link_shows_the_code_with_its_arrows_source_and_peak(self):
        name = "_Z9histogramPKhiPi"
        path = support.hip_code_object("kernels.hip", "gfx90a", ["-g"])
        page = self.open("--source", path, link=f"#kernel={name}")
        symbol = reference.symbols(path)[name]
        listing = tool("llvm-objdump-22", "-d", f"--start-address={symbol['Value']}",
                       f"--stop-address={symbol['Value'] + symbol['Size']}", path).stdout
        expected = re.findall(r"^\t(.*?) *// 0*([0-9A-F]+):[^<\n]*(?:<.*\+0x(\w+)>)?", listing, re.M)
        lines = page.each(".chunk > div")
        shown = {found[1]: (row, int(found[2]), found[3]) for row, line in enumerate(lines)
                 if (found := re.match(r" *(\w+) +(\d+)v +\d+s  (.*)", line))}
        self.assertEqual([(address, text.split(" .L")[0]) for address, (_, _, text) in shown.items()], [
            (address.lower(), text.split()[0] if to else text) for text, address, to in expected])
        branches = [(shown[address.lower()][0], shown[f"{symbol['Value'] + int(to, 16):x}"][0])
                    for _, address, to in expected if to]
        self.assertGreater(len(branches), 1)
        middles = page.each(".chunk > div", "e.getBoundingClientRect().top + e.offsetHeight / 2"
                            " - document.querySelector('.listing svg').getBoundingClientRect().top")
        arrows = [
            re.match(r"M\S+ (\d+)H\d+V(\d+)", d).groups()
            for d in page.each(".listing path", "e.getAttribute('d')")]
        self.assertCountEqual([tuple(map(int, arrow)) for arrow in arrows],
                              [(round(middles[a]), round(middles[b])) for a, b in branches])
        source = (support.FIXTURES / "kernels.hip").read_text().splitlines()
        quoted = [found.groups() for line in lines if (found := re.match(r"kernels.hip:(\d+)  (.*)", line))]
        self.assertGreater(len(quoted), 2)
        self.assertEqual([text for _, text in quoted], [source[int(line) - 1].strip() for line, _ in quoted])
        page.press("p")
        peak = max(shown.values(), key=lambda step: step[1])
        self.assertEqual(page.each(".current"), [lines[peak[0]]])
        self.assertIn(f"peak of {peak[1]} VGPRs at kernels.hip", page.each("#peak-vgprs")[0])

    def test_it_lists_the_files_that_it_quotes(self):
        private = self.write("<b>.txt", b"a secret\n")
        code = naming(f"/far/{private.name}")
        page = self.open(code, link="#kernel=k")
        self.assertIn("<b>.txt:1  ", page.each(".source"))
        self.assertEqual(page.each("#quoted li"), [])
        page = self.open("--source", f"--path-map=/far={self.folder}", code, link="#kernel=k")
        self.assertIn("<b>.txt:1  a secret", page.each(".source"))
        self.assertEqual(page.each("#quoted li"), [str(private.resolve())])

    def test_an_address_has_its_offset(self):
        source = support.saved("table.cl",
                               "global int table[99];\nkernel void k(global int *p) { *p = table[50]; }")
        page = self.open(support.link(support.opencl(source, "gfx900", ["-fvisibility=hidden"])),
                         link="#kernel=k")
        self.assertIn("; = table+0xc8", "".join(page.each(".chunk > div")))

    def test_code_that_is_left_out_is_said_with_a_command_that_gets_it(self):
        library = self.write("it's a lib.so", inputs.code_object().read_bytes())
        room = reference.symbols(library)[SPILL]["Size"]
        page = self.open(f"--max-code={room}", library)
        self.assertRegex(page.each("#notices")[0], "code of 7 kernels is left out.* --max-code")
        page.value("byId('listed').click()")
        self.assertEqual(self.names(), [SPILL])
        page.open(self.folder / "a page.html", "#kernel=copy")
        run(*shlex.split(page.each("#kernel .notice code")[0])[1:], cwd=self.folder)
        page.open(self.folder / "kernel.html", "#kernel=copy")
        self.assertIn("s_endpgm", page.each(".mnemonic"))

    def test_names_with_markup_stay_text(self):
        text = inputs.kernel_text("k" * len(MARKUP), {"next_free_vgpr": 4, "next_free_sgpr": 8})
        data = support.link(support.assemble(text, "gfx900")).read_bytes()
        path = self.write("<b>&.co", data.replace(b"k" * len(MARKUP), MARKUP.encode()))
        page = self.open(path)
        self.assertEqual((page.each("#kernels a"), page.each("#title")), ([MARKUP], [path.name]))
        page.press("j", "Enter")
        self.assertEqual((page.each("#kernel h2.name"), page.each(".mnemonic")), ([MARKUP], ["s_endpgm"]))
        self.assertEqual(page.value("[document.images.length, document.scripts.length, window.broken ?? 0]"),
                         [0, 2, 0])

    def test_a_long_kernel_at_a_high_address_keeps_every_line(self):
        # More different texts than a kernel's dictionary holds, at addresses that a double cannot.
        lines = [f"s_movk_i32 s0, {0x100 + i // 2:#x}" for i in range(10000)] + ["s_endpgm"]
        text = inputs.kernel_text("long", {"next_free_vgpr": 4, "next_free_sgpr": 8})
        code = support.assemble(text.replace("s_endpgm", "\n".join(lines)), "gfx900")
        start = 2 ** 63 + 0x10000
        tool("ld.lld-22", "-shared", f"--section-start=.text={start:#x}", f"--image-base={2 ** 63:#x}", code,
             "-o", self.folder / "long.co")
        page = self.open(self.folder / "long.co")
        page.press("j", "Enter")
        shown = [row.split(None, 3) for row in page.each(".mnemonic", "e.parentElement.textContent")]
        self.assertEqual([(int(row[0], 16), row[3]) for row in shown],
                         [(start + 4 * i, line) for i, line in enumerate(lines)])

    def test_kernels_of_one_name_have_their_own_links(self):
        page = self.open(inputs.code_object(), self.write("copy.co",
                                                          inputs.code_object().read_bytes()), "-k", "copy")
        page.press("j", "j", "Enter")
        self.assertIn("copy.co, gfx90a:xnack-", page.each("#kernel section p")[0])

    def test_damage_is_on_the_page(self):
        data = inputs.library().read_bytes()
        page = self.open(self.write("bad.so", inputs.patched(data,
                                                             inputs.bundle_starts(data)[1], b"!")), status=2)
        self.assertRegex(page.each("#notices .error")[0], "Damaged input: .*bad.so: ")
        self.assertEqual(len(self.names()), len(inputs.KERNELS) * len(inputs.TARGETS))


class File(support.TestCase):
    def test_it_is_the_same_for_any_threads_and_destination(self):
        path = self.folder / "out.html"
        (row,) = rows("report", "-j1", "-o", path, inputs.library())
        self.assertEqual(
            row, {"path": str(path), "size": path.stat().st_size, "kernels": 27, "kernels_with_code": 27,
                  "quoted_files": []})
        self.assertEqual(run("report", "-j4", "-o", "-", inputs.library()).stdout, path.read_text())
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDWR), "rb", 0) as pipe:
            run("report", "-o", self.folder / "pipe", support.hip_code_object("second.hip", "gfx900"))
            self.assertEqual(pipe.read(15), b"<!doctype html>")
        self.assertTrue(stat.S_ISFIFO((self.folder / "pipe").stat().st_mode))

    def test_nothing_is_lost(self):
        data = inputs.code_object().read_bytes()
        path = self.write("code.html", data)
        self.assertIn("is an input", run("report", "-o", path, self.folder, status=2).stderr)
        self.assertEqual(path.read_bytes(), data)
        for _ in range(2):  # the second time, the page is among the folder's files
            run("report", "-o", self.folder / "page.html", self.folder)
        self.assertIn("No such file", run("report", "-o", self.folder / "no/x.html", path, status=2).stderr)
        done = run("report", "--json", "-o", self.folder / "none.html", Path(__file__), status=1)
        self.assertEqual((json.loads(done.stdout)["reports"], (self.folder / "none.html").exists()),
                         ([], False))


class LocalFiles(support.TestCase):
    def report(self, *args, **options):
        done = run("report", "-o", "page.html", *args, cwd=self.folder, **options)
        return done, (self.folder / "page.html").read_text()

    def test_source_text_needs_the_option_and_its_files_are_listed(self):
        private = self.write("private.txt", b"a secret\n").resolve()
        (self.folder / "innocent.cl").symlink_to(private)
        code = naming("innocent.cl", "private.txt", "missing.cl", "a.cl")
        done, page = self.report(code)
        self.assertEqual((done.stderr, "a secret" in page), ("", False))
        expected = [str(self.write("a.cl", b"a line").resolve()), str(private)]
        done, page = self.report("--source", code)
        self.assertIn("a secret", page)
        self.assertRegex(done.stderr, "no source from .*missing.cl")
        self.assertEqual(re.findall(r"^  (/.*)", done.stdout, re.M), expected)
        (row,) = json.loads(self.report("--source", "--json", code)[0].stdout)["reports"]
        self.assertEqual(row["quoted_files"], expected)
        done = run("report", "--source", "-o", "-", code, cwd=self.folder)
        self.assertEqual(re.findall("quotes lines of (.*)", done.stderr), expected)

    def test_a_quoted_file_is_not_replaced(self):
        self.write("page.html", b"a source\n")
        done, page = self.report("--source", naming("page.html"), status=2)
        self.assertEqual((page, "is an input" in done.stderr), ("a source\n", True))

    def test_pipes_and_devices_are_not_read(self):
        os.mkfifo(self.folder / "pipe")
        done, _ = self.report("--source", naming("pipe", "/dev/zero"))
        self.assertEqual(done.stderr.count("not a regular file"), 2)

    def test_nothing_in_a_package_leads_to_a_file_on_disk(self):
        private = self.write("private.co", inputs.code_object().read_bytes())
        archive = self.write("private.kpack", test_kpack.kpack([f"{test_kpack.BINARY}#0"]))
        tool("llvm-ar-22", "rcT", self.folder / "thin.a", private)
        for data in ((self.folder / "thin.a").read_bytes(), test_kpack.split_host(str(archive))):
            self.assertTrue(rows("report", "-o", "page.html", self.write("in", data), cwd=self.folder))
            for packed in (containers.zipped([("in", data)]), containers.tar([("in", data)]),
                           containers.zstd(data)):
                path = self.write("in", packed)
                self.assertEqual(rows("report", "-o", "page.html", path, cwd=self.folder, status=2), [])

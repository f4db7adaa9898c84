"""The manual: each `console` example is run and has to print what the page shows, and each link has to lead
somewhere."""

import re
import subprocess

import containers
import support
from test_command_line import start_on_terminal
from test_diff import WORSE

PAGES = sorted([*support.ROOT.glob("*.md"), *support.ROOT.glob("docs/*.md")])
COLUMNS = 126


def examples(page):
    """(command, the lines shown after it), in order."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            yield command, shown.rstrip("\n").splitlines()


def pattern_of(lines):
    """... stands for any text, and on a line of its own for any lines."""
    return "".join(r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
                   for line in lines)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(support.TestCase):
    builds = ("strict",)

    def lay_out_inputs(self):
        library = [("usr/lib/librocrand.so.1.1", support.rocrand().read_bytes())]
        self.write("rocrand.whl", containers.zipped(library))
        for name, path in {"librocrand.so": support.rocrand(), "downloads": support.rocrand().parent,
                           "build": support.build_folder(), "tests": support.FIXTURES.parent,
                           "old.o": support.hip("builds.hip", "gfx942"),
                           "new.o": support.hip("builds.hip", "gfx942", flags=[*WORSE, "-DEXTRA"]),
                           "edited.o": support.hip("builds.hip", "gfx942", flags=["-DFACTOR=777"])}.items():
            (self.folder / name).symlink_to(path)

    def test_the_examples_print_what_is_shown(self):
        self.lay_out_inputs()
        settings = {"NO_COLOR": "1", "PATH": f"{support.build_folder()}:{support.environment()['PATH']}"}
        found = [(page, *example) for page in PAGES for example in examples(page)]
        self.assertGreater(len(found), 20)
        for page, command, shown in found:
            with self.subTest(page=page.name, command=command):
                # 1 is an answer, which some examples show.
                script = f"set -o pipefail; {command}; [ $? -le 1 ]"
                _, read_all = start_on_terminal(["-c", script], COLUMNS, "stdout", settings,
                                                executable="bash", cwd=self.folder, stderr=subprocess.DEVNULL)
                printed = re.sub(r"\n+\Z", "\n", read_all())
                self.assertTrue(re.fullmatch(pattern_of(shown), printed), printed[:3000])

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / (path or page.name)
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))

    def test_every_page_command_and_option_can_be_found(self):
        readme, everything = (support.ROOT / "README.md").read_text(), "".join(page.read_text()
                                                                               for page in PAGES)
        self.assertEqual([page.name for page in PAGES if page.name not in readme + "README.md"], [])
        for command in support.commands():
            self.assertIn(f"`{command}`", (support.ROOT / "docs/commands.md").read_text())
            options = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", support.run(command, "--help").stdout, re.M)
            self.assertEqual([option for option in options if option not in everything], [], command)

"""`grep`, against grep -E on LLVM's listing."""

import collections
import re

import inputs
import reference
import support
from support import rows, run, tool

PATTERNS = ("scratch_store|buffer_store", "^v_(mov|mul)_.32(_e32)? v[0-9]+, s", "offset:[[:digit:]]{3,}$",
            "[^,]*glc", r"\<v1\>", r"[\[]4:5[]]", "^s_[a-z]{,3}_b64", "0$\n^s_end", r"\s+vcc\b",
            "s_waitcnt[^x]*v_", "^$|exec_lo", "x*")


def listed(path):
    """(function, address, text) for each instruction but those past their symbol's size."""
    symbols, found = reference.symbols(path), []
    for line in tool("llvm-objdump-22", "-dz", path).stdout.splitlines():
        if heading := re.fullmatch(r"\w+ <(.*)>:", line):
            name = heading[1]
        elif instruction := re.match(r"\t(.*?) *// (\w+):", line):
            symbol = symbols.get(name)
            if not symbol or int(instruction[2], 16) - symbol["Value"] < symbol["Size"]:
                found.append((name, int(instruction[2], 16), instruction[1]))
    return found


def expected_hits(path, pattern, *flags):
    every = listed(path)
    found = tool("grep", "-nE", *flags, pattern, input="".join(f"{text}\n" for _, _, text in every),
                 check=False)
    return [every[int(line.split(":")[0]) - 1] for line in found.stdout.splitlines()]


class Grep(support.TestCase):
    def test_the_hits_are_those_of_grep(self):
        with_hits = set()
        for path in (inputs.code_object(), inputs.code_object("gfx1100")):
            for pattern in PATTERNS:
                expected = expected_hits(path, pattern)
                found = rows("grep", pattern, path, status=0 if expected else 1)
                self.assertEqual([(row["kernel"], row["address"], row["text"]) for row in found],
                                 expected, pattern)
                with_hits |= {pattern} if expected else set()
        self.assertEqual(set(PATTERNS) - with_hits, {"s_waitcnt[^x]*v_"})

    def test_case_can_be_ignored(self):
        path, pattern = inputs.code_object(), "^S_LOAD_[A-Z]+X[24]"
        run("grep", pattern, path, status=1)
        found = [(row["kernel"], row["address"], row["text"]) for row in rows("grep", "-i", pattern, path)]
        self.assertEqual(found, expected_hits(path, pattern, "-i"))

    def test_counts_lists_and_text(self):
        path = support.rocrand_objects()["gfx90a:xnack-"]
        expected = expected_hits(path, "^v_fma_f64")
        counts = collections.Counter(name for name, _, _ in expected)
        flags = ["^v_fma_f64", "-t", "gfx90a:xnack-", support.rocrand()]
        self.assertEqual({row["kernel"]: row["count"] for row in rows("grep", "-c", *flags)}, counts)
        self.assertEqual([row["kernel"] for row in rows("grep", "-l", *flags)], list(counts))
        self.assertEqual([int(line.split()[1]) for line in run("grep", "-c", *flags).stdout.splitlines()[1:]],
                         list(counts.values()))
        lines = run("grep", *flags).stdout.splitlines()
        self.assertEqual([line for line in lines if line[0] == " "],
                         [f"  {address:x}  {text}" for _, address, text in expected])
        self.assertEqual(len(lines), len(expected) + len(counts))

    def test_what_cannot_be_searched_is_said(self):
        self.assertEqual(run("grep", "v_mfma", inputs.library(), status=1).stderr,
                         "gfxdump: no instruction matches 'v_mfma'\n")
        for args, message in ((["v_(", inputs.library()], "no extended regular expression"),
                              (["[a", inputs.library()], "no extended regular expression"),
                              ([inputs.library()], "needs a pattern")):
            self.assertIn(message, run("grep", *args, status=2).stderr)

"""diff: matching, --fail-on, baselines, --code and Markdown."""

import csv
import difflib
import functools
import io
import json
import random
import re
import zipfile

import inputs
import reference
import support
from support import run

TARGET = "gfx942"
WORSE = ("-DHELD=64", "-DTILE=8192")
LOCAL = "_ZL5localPi"


def build(*flags, target=TARGET):
    return support.hip_code_object("builds.hip", target, flags)


def unit(lds, neighbour=None, flags=()):
    named = [f"-DNEIGHBOUR={neighbour}"] if neighbour else []
    return support.hip("local.hip", TARGET, flags=[f"-DLDS={lds}", *named, *flags])


def changes(*args, **options):
    document = json.loads(run("diff", "--json", *args, **options).stdout)
    assert document["schema"] == 1
    return document["changes"]


def summary(*args, key="lds_bytes", **options):
    """(name, old value, new value) for each change, with None for a side that lacks the kernel."""
    return [(change["name"], *(change[side] and change[side][key] for side in ("old", "new")))
            for change in changes(*args, **options)]


@functools.cache
def baseline_text(*args):
    return run("kernels", "--json", *args).stdout


def baseline(*args):
    return support.saved("baseline.json", baseline_text(*args))


def written(*rows):
    """A baseline of these rows, which have a name and a target unless they say otherwise."""
    return support.saved("written.json", json.dumps(
        {"schema": 1, "kernels": [{"name": "k", "target": TARGET, **row} for row in rows]}))


def unrelated():
    """A baseline with which nothing pairs."""
    return written({"name": "unrelated", "target": "gfx600"})


class Changes(support.TestCase):
    def test_rows_hold_what_llvm_reads_and_the_worst_comes_first(self):
        old, new = build(), build(*WORSE, "-DEXTRA")
        found = changes(old, new)
        self.assertEqual([(c["name"], c["status"]) for c in found],
                         [("hold", "changed"), ("tile", "changed"), ("extra", "added")])
        self.assertIsNone(found[2]["old"])
        for side, path in (("old", old), ("new", new)):
            listed = support.rows("kernels", path)
            for row in filter(None, (change[side] for change in found)):
                stated = reference.stated_kernels(path)[row["name"]]
                self.assertEqual({key: row[key] for key in reference.KERNEL_KEYS},
                                 {key: stated[theirs] for key, theirs in reference.KERNEL_KEYS.items()})
                self.assertIn(row, listed)
        self.assertEqual([(c["name"], c["verdict"]) for c in changes(new, old)],
                         [("extra", "removed"), ("hold", "better"), ("tile", "better")])
        table = csv.DictReader(io.StringIO(run("diff", "--csv", old, new).stdout))
        self.assertEqual([json.loads(row["new"]) for row in table], [change["new"] for change in found])

    def test_text_has_the_figures_and_the_totals(self):
        old, new = build(), build(*WORSE, "-DEXTRA")
        text = run("diff", old, new).stdout
        spills = reference.stated_kernels(new)["hold"][".vgpr_spill_count"]
        self.assertRegex(text, rf"\Aworse +{TARGET}  hold\n +VGPR spills 0 -> {spills}, ")
        self.assertIn("LDS 1024 B -> 32768 B", text)
        sizes = [sum(reference.symbols(path)[name]["Size"] for name in reference.stated_kernels(path))
                 for path in (old, new)]
        self.assertRegex(text, rf"\ncode +{sizes[0]} B +{sizes[1]} B ")
        self.assertTrue(text.endswith("\n2 worse, 1 added, 1 unchanged\n"))
        plain, colored = (run("diff", "--code", *flag, old, new).stdout for flag in ([], ["--color=always"]))
        self.assertNotEqual(colored, plain)
        self.assertEqual(re.sub("\x1b\\[[0-9;]*m", "", colored), plain)

    def test_order_and_containers_do_not_matter(self):
        units = [unit(100, "first"), unit(200, "second"), unit(300), unit(400)]
        old = support.link(*units)
        packed = [*units[1:], unit(100, "first", ["--offload-compress"])]
        run("extract", "-o", self.folder / "objects", support.link(*units[::-1]))
        for new in (support.link(*units[::-1]), support.link(*packed), self.folder / "objects"):
            self.assertEqual(run("diff", "--code", "--fail-on=lds,removed", old, new).stdout,
                             "no changes in the figures or the code of 6 kernels\n")
        run("extract", "-o", self.folder / "before", old)
        self.assertEqual(changes(self.folder / "before", self.folder / "objects"), [])

    def test_folders_that_share_their_files(self):
        path = self.write("old/k.co", build().read_bytes())
        (self.folder / "new").mkdir()
        (self.folder / "new/k.co").hardlink_to(path)
        self.assertEqual(changes("--code", self.folder / "old", self.folder / "new"), [])

    def test_a_target_that_comes_or_goes(self):
        one, two = support.hip("builds.hip", TARGET), support.hip("builds.hip", TARGET, "gfx1030")
        self.assertEqual([(c["target"], c["status"]) for c in changes(two, one)],
                         [("gfx1030", "removed")] * 3)
        self.assertRegex(run("diff", "--fail-on=removed", two, one, status=1).stdout,
                         r"\Aremoved +gfx1030  the whole target, with 3 kernels\n\n")
        run("diff", "--fail-on=removed,size,vgprs", one, two)
        self.assertEqual(changes("-t", TARGET, two, one), [])
        self.assertEqual(len(changes("-t", "gfx1030", one, two)), 3)

    def test_bad_input(self):
        good, text = build(), self.write("kernels.txt", run("kernels", build()).stdout.encode())
        cases = [([good], 2, "needs two inputs"), (["-", "-"], 2, "only one of"),
                 ([good, self.folder / "missing"], 2, "missing: cannot open"),
                 (["--fail-on=spils", good, good], 2, "no 'spils'; it takes spills, scratch"),
                 (["--fail-on=size=-5%", good, good], 2, "needs an amount"),
                 (["--fail-on=removed=2", good, good], 2, "takes no amount"),
                 (["--code", baseline(good), good], 2, "holds no instructions"),
                 ([written(), good], 2, "the baseline is empty"),
                 (["-t", "gfx900", baseline(good), good], 1, f"no target matches 'gfx900'.*{TARGET}"),
                 (["-k", "absent", baseline(good), good], 1, "no kernel matches 'absent'")]
        for args, status, message in cases:
            done = run("diff", *args, status=status)
            self.assertRegex(done.stderr, rf"\Agfxdump: .*{message}.*\n\Z")
            self.assertEqual(done.stdout, "")
        for path in (text, self.write("empty.json", b"")):
            self.assertRegex(run("diff", path, good, status=2).stderr, "no GPU code found\n.*kernels --json")
        self.assertEqual({c["status"] for c in changes(good, inputs.host(b""), status=1)}, {"removed"})
        self.assertEqual({c["status"] for c in changes(inputs.host(b""), good, status=1)}, {"added"})
        data = inputs.library().read_bytes()
        cut = self.write("cut.bin", data[inputs.bundle_starts(data)[0]:inputs.images(data)[1][1]])
        self.assertEqual({c["status"] for c in changes(inputs.library(), cut, status=2)}, {"removed"})


class RepeatedNames(support.TestCase):
    def test_the_one_that_changed_is_found_in_any_order(self):
        old = support.link(unit(100), unit(200), unit(300))
        self.assertEqual(summary(old, support.link(unit(300), unit(400), unit(100))), [(LOCAL, 200, 400)])
        self.assertEqual(summary(old, support.link(unit(300), unit(100))), [(LOCAL, 200, None)])

    def test_neighbours_tell_translation_units_apart(self):
        old = support.link(unit(100, "first"), unit(200, "second"))
        new = support.link(unit(100, "second"), unit(200, "first"))
        for side in (old, baseline(old)):
            self.assertEqual(summary("-k", "local", side, new), [(LOCAL, 100, 200), (LOCAL, 200, 100)])

    def test_libraries_are_told_apart_whatever_their_versions(self):
        for version, digest, sizes in (("1.9", "0a1b2c3d", (100, 200)), ("1.10", "ffe01234", (200, 100))):
            with zipfile.ZipFile(self.folder / f"pack-{version}-py3-none-any.whl", "w") as wheel:
                for name, lds in zip(("blas", "fft"), sizes):
                    data = unit(lds).read_bytes()
                    wheel.writestr(f"pack.libs/lib{name}-{digest}.so.{version}", data)
                    self.write(f"{version}/{name}-{version}/lib/libkernels.so", data)
        for pattern in ("pack-{}-py3-none-any.whl", "{}"):
            old, new = (self.folder / pattern.format(version) for version in ("1.9", "1.10"))
            for side in (old, baseline(old)):
                worse, better = changes("--fail-on=lds", side, new, status=1)
                for change, name in ((worse, "blas"), (better, "fft")):
                    for row in (change["old"], change["new"]):
                        self.assertIn(name, row["member"] or row["file"])

    def test_units_that_move_to_another_library(self):
        def side(*units):
            return written(*(row for file, (name, vgprs) in zip(("one.so", "two.so"), units) for row in (
                {"file": file, "vgprs": vgprs}, {"file": file, "name": name})))
        self.assertEqual(changes(side(("a", 10), ("b", 20)), side(("b", 20), ("a", 10))), [])

    def test_kernels_that_all_improve_are_not_crossed(self):
        old, new = written({"vgprs": 10}, {"vgprs": 20}), written({"vgprs": 11}, {"vgprs": 5})
        self.assertEqual(summary("--fail-on=vgprs", old, new, key="vgprs"), [("k", 20, 11), ("k", 10, 5)])

    def test_the_nearest_of_many_is_the_one_that_stayed(self):
        found = summary(written(*({"lds_bytes": 16 * n} for n in range(300))), written({"lds_bytes": 3999}))
        self.assertEqual([row for row in found if row[2]], [("k", 4000, 3999)])

    def test_a_hash_that_stays_tells_kernels_apart(self):
        old, new = (written({"name": "k.intern.a1", "lds_bytes": a}, {"name": "k.intern.b2", "lds_bytes": b})
                    for a, b in ((1, 2), (2, 1)))
        self.assertEqual(summary(old, new), [("k.intern.a1", 1, 2), ("k.intern.b2", 2, 1)])

    def test_the_hash_in_an_internal_name_is_no_difference(self):
        old, new = (support.made_by("rdc.o", "clang-22", "--target=amdgcn-amd-amdhsa", f"-mcpu={TARGET}",
                                    "-c", "-nogpulib", "-x", "ir", support.hip_code_object(
                                        "local.hip", TARGET, ["-DLDS=100", "-fgpu-rdc", f"-cuid={cuid}"]))
                    for cuid in "ab")
        (old_name,), (new_name,) = map(reference.stated_kernels, (old, new))
        self.assertNotEqual(old_name, new_name)
        self.assertEqual(changes("--code", "-k", old_name, old, new), [])


class FailOn(support.TestCase):
    def test_compiled_regressions_trip_and_improvements_do_not(self):
        old, new = build(), build(*WORSE)
        gates = "--fail-on=spills,scratch,occupancy,vgprs,size=5%,removed"
        self.assertEqual({c["name"]: c["fails_on"] for c in changes(gates, old, new, status=1)},
                         {"hold": ["spills", "scratch", "vgprs", "size"], "tile": ["occupancy"]})
        self.assertEqual(run("diff", gates, new, old).stderr, "")
        run("diff", "--fail-on=removed", old, new)

    def test_each_gate_at_its_edge(self):
        def waves(count):
            return {"waves_per_simd": count}
        cases = {  # the key, its old value, the last value that passes and the first that fails
            "spills": ("sgpr_spills", 3, 3, 4), "scratch=64": ("dynamic_stack", False, False, True),
            "scratch=10%": ("scratch_bytes", 0, 0, 4), "VGPRS=4": ("vgprs", 20, 24, 25),
            "size = 2.3 %": ("code_bytes", 1000, 1023, 1024), "agprs": ("agprs", 8, 0, 9),
            "occupancy=1": ("occupancy", waves(8), waves(7), waves(6.75)), "sgprs": ("sgprs", 8, 7, 9),
        }
        for gate, (key, *values) in cases.items():
            old, new = (written({"name": "passes", key: first}, {"name": "fails", key: second})
                        for first, second in ([values[0]] * 2, values[1:]))
            found = changes("--fail-on", gate, old, new, status=1)
            self.assertEqual([c["name"] for c in found if c["fails_on"]], ["fails"], gate)

    def test_an_unknown_value_is_not_zero(self):
        unknown, known = written({"vgpr_spills": None, "occupancy": None}), written(
            {"vgpr_spills": 9, "occupancy": {"waves_per_simd": 4}})
        for sides in ((unknown, known), (known, unknown)):
            done = run("diff", "--fail-on=spills,occupancy", *sides, status=1)
            self.assertRegex(done.stdout, "VGPR spills (unknown -> 9|9 -> unknown)")
            self.assertRegex(done.stderr, "spills cannot judge 1 kernel.*\n.*occupancy cannot judge 1 kernel")


class Baselines(support.TestCase):
    def test_version_1_still_opens(self):
        stored = support.FIXTURES / "baseline-v1.json"
        rows = json.loads(stored.read_text())["kernels"]
        for row in rows:
            row.update(dict.fromkeys(("arch_vgprs", "num_warps", "num_stages")))
            row["occupancy"].update(dict.fromkeys(("is_upper_bound", "dynamic_lds_source",
                                                   "max_waves_per_simd", "largest_block_size")))
        self.assertCountEqual([change["old"] for change in changes(stored, unrelated())], [*rows, None])
        self.assertIn(("tile", 1024, 32768), summary("-t", TARGET, stored, build(*WORSE)))

    def test_it_stands_for_its_binary(self):
        old, new = build(), build(*WORSE, "-DEXTRA")
        expected = changes(old, new)
        for flags in ([], ["--args"], ["--sort=name"]):
            self.assertEqual(changes(baseline(*flags, old), new), expected)
        self.assertEqual(changes("-", baseline(new), input=baseline_text(old).encode()), expected)
        self.assertEqual(changes(baseline(old), "-", input=old.read_bytes()), [])
        self.assertEqual(changes(baseline(support.rocrand()), support.rocrand()), [])

    def test_its_launch_is_taken_over(self):
        old, new = build(), build(*WORSE)
        for launch in (["--block-size=64"], ["--dynamic-lds=30000"]):
            self.assertEqual(changes(baseline(*launch, old), old), [])
            self.assertEqual(changes(baseline(*launch, old), new), changes(*launch, old, new))
            self.assertNotEqual(changes(*launch, old, new), changes(old, new))
            run("diff", "--fail-on=occupancy", *launch, baseline(old), new, status=1)

    def test_across_launches_only_a_kernel_that_needs_no_more_passes(self):
        gate, old = "--fail-on=occupancy", build()
        run("diff", gate, "--block-size=64", baseline(old), old)
        done = run("diff", gate, baseline(old), baseline("--dynamic-lds=30000", old), status=1)
        self.assertIn("written with another --block-size or --dynamic-lds", done.stderr)
        before, after = (written({"lds_bytes": lds, "occupancy": {
            "waves_per_simd": waves, "compiler_waves_per_simd": 8, "block_size": size,
            "block_size_source": source}}) for lds, waves, size, source in ((1024, 8, 1024, "maximum"),
                                                                            (8192, 2, 64, "option")))
        self.assertIn("could compare no kernel", run("diff", gate, before, after, status=1).stderr)

    def test_selection_applies_to_it(self):
        stored, other = baseline(inputs.library()), unrelated()
        cases = {"copy": ["copy"], "cop": ["copy", "copy_twice"], "scale<*>": inputs.KERNELS[-2:],
                 "spill(float volatile*)": ["_Z5spillPVf"], "iles*verse": ["_ZN5tiles7reverseEPf"]}
        for pattern, names in cases.items():
            self.assertCountEqual([(c["name"], c["target"]) for c in changes("-t", "mi250x", "-k", pattern,
                                                                             stored, other)],
                                  [(name, target) for name in names for target in inputs.TARGETS[1:]])
        self.assertEqual(summary("-k", "k", written({"lds_bytes": 1}), written({"name": "k2"})),
                         [("k", 1, None)])

    def test_saved_by_other_tools(self):
        old, new = build(), build(*WORSE)
        document = json.loads(baseline_text(old))
        as_floats = json.loads(baseline_text(old), parse_int=float)
        expected = changes(old, new)
        for text in ("\ufeff" + baseline_text(old).replace("\n", "\r\n"),
                     "\n" + json.dumps({**document, "about": [{"kernels": 1}]}, indent="\t", sort_keys=True),
                     json.dumps(as_floats, separators=(",", ":")).replace("hold", "\\u0068old"),
                     json.dumps(document, indent=9000)):
            self.assertEqual(changes(self.write("saved.json", text.encode()), new), expected)

    def test_faults_are_named(self):
        text = baseline_text(build())
        cases = [(("\ufeff" + text).encode("utf-16-le"), "UTF-16.*Out-File -Encoding utf8"),
                 (text.encode("utf-16-be"), "UTF-16"),
                 (text[:-40], "line 4: the JSON ends too soon"), (text + text, "line 6: more follows"),
                 (text.replace('"vgprs":', '"vgprs"', 1), "line 2: not valid JSON"),
                 ('{"kernels": [{}], "schema": 2}', "schema 2, but this gfxdump reads only 1"),
                 (text.replace('"schema": 1,', ""), 'no "schema"'), ("[]", "is an array"),
                 (run("list", "--json", build()).stdout, 'no "kernels" array'),
                 (text.replace('"name": "tile",', ""), 'line 3, kernel 2: "name" is missing'),
                 (text.replace('"lds_bytes": 1024', '"lds_bytes": "1024"'), '"lds_bytes" is not a whole'),
                 (text.replace('"lds_bytes": 1024', '"lds_bytes": -1'), '"lds_bytes" is not a whole'),
                 (re.sub(r'{"waves.*?}', '"@{waves_per_simd=8}"', text), '"occupancy" is not an.*-Depth')]
        for content, message in cases:
            path = self.write("bad.json", content if isinstance(content, bytes) else content.encode())
            done = run("diff", "--json", path, build(), status=2)
            self.assertRegex(done.stderr, rf"\Agfxdump: {path}: .*{message}.*\n\Z")
            self.assertEqual(json.loads(done.stdout)["changes"], [])


def assembled(lines):
    text = inputs.kernel_text("k", {"next_free_vgpr": 1, "next_free_sgpr": 1})
    return support.assemble(text.replace("s_endpgm", "\n".join([*lines, "s_endpgm"])), "gfx900")


def edits(hunks):
    return [line[0] + line[1:].strip() for line in hunks.splitlines() if line[0] in "+-"]


class Code(support.TestCase):
    def test_moved_code_and_data_are_no_difference(self):
        for target in (TARGET, "gfx1201", "gfx1250"):
            old, new = build(target=target), build("-DEXTRA", target=target)
            before, after = (re.findall(r"^\t(.*?) *//", support.tool(
                "llvm-objdump-22", "--disassemble-symbols=caller", path).stdout, re.M) for path in (old, new))
            self.assertNotEqual(before[:before.index("s_endpgm")], after[:after.index("s_endpgm")])
            self.assertEqual([(c["name"], c["code"]) for c in changes("--code", old, new)], [("extra", None)])

    def test_a_constant_in_the_kernel_or_in_what_it_calls(self):
        for flag, values in (("-DFACTOR=777", (12345, 777)), ("-DCALLEE_FACTOR=65000", (54321, 65000))):
            (change,) = changes("--code", build(), build(flag, "-DEXTRA"), "-k", "caller")
            self.assertEqual([(line[0], int(line.split()[-1], 16)) for line in edits(change["code"])],
                             list(zip("-+", values)))

    def test_a_new_label_leaves_other_branches_alone(self):
        rest = [".La:", "s_nop 1", "s_cbranch_scc0 .La", ".Lb:", "s_nop 2", "s_cbranch_scc1 .Lb", "s_nop 3"]
        old = assembled(["s_nop 0", *rest, "s_branch .La"])
        new = assembled([".Lc:", "s_cbranch_vccz .Lc", "s_nop 0", *rest, "s_branch .Lb"])
        self.assertEqual(edits(changes("--code", old, new)[0]["code"]),
                         ["+.L2:", "+s_cbranch_vccz .L2", "-s_branch .L0", "+s_branch .L1"])

    def test_hunks_lead_from_the_old_lines_to_the_new(self):
        chance = random.Random(1)
        for count, share in ((300, 0.03), (300, 0.5), (6000, 0.6)):
            old = [f"s_nop {chance.randrange(40)}" for _ in range(count)]
            new = [line for kept in old for line in (
                [kept] if chance.random() > share else chance.choices(old, k=chance.randrange(3)))]
            hunks = changes("--code", assembled(old), assembled(new))[0]["code"]
            lines = [*old, "s_endpgm"]
            for *numbers, body in re.findall(r"@@ -\d+,(\d+) \+(\d+),(\d+) @@\n([^@]*)", hunks):
                old_count, start, new_count = map(int, numbers)
                before, after = ([line[3:] for line in body.splitlines() if line[0] != sign] for sign in "+-")
                self.assertEqual((lines[start - 1:start - 1 + old_count], len(after)), (before, new_count))
                lines[start - 1:start - 1 + old_count] = after
            self.assertEqual(lines, [*new, "s_endpgm"])
            if count < 1000:
                blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
                self.assertLessEqual(len(edits(hunks)), len(old) + len(new) - 2 * sum(b.size for b in blocks))


class Markdown(support.TestCase):
    def test_an_empty_kernel_has_none_of_the_code_after_it(self):
        sides = [support.link(support.opencl(support.saved("empty.cl", (
            "kernel void none() { __builtin_unreachable(); }\n"
            f"kernel void some(global int *p) {{ *p = {value}; }}\n")), "gfx942")) for value in (1, 2)]
        self.assertEqual(
            [row["name"] for row in json.loads(run("diff", "--code", "--json", *sides).stdout)["changes"]],
            ["some"])

    def test_a_side_with_only_bitcode_has_no_code(self):
        sides = [support.hip("second.hip", "gfx900", flags=flags) for flags in ([], ["-fgpu-rdc"])]
        self.assertIn("bitcode", run("diff", *sides, status=1).stderr)

    def test_a_table_and_the_code(self):
        text = run("diff", "--format=markdown", "--code", "--fail-on=occupancy", build(), build(*WORSE),
                   status=1).stdout
        self.assertRegex(text, r"\A### .*2 worse, 1 unchanged\n\n\*\*Fails on occupancy\*\*")
        self.assertRegex(text, r"\| worse, \*\*fails\*\* \| `gfx942` \| `tile` \| .*LDS 1024 B → 32768 B.*\n"
                               r"\| worse \| `gfx942` \| `hold` \|")
        self.assertRegex(text, r"`hold`\n\n```diff\n@@ [^`]*```\n\nThese are the first 100 of \d+ lines")

    def test_names_stay_text(self):
        odd = "a|b`c\n\x1b<img> @all \\|"
        new = written({"name": odd, "target": odd, "file": odd, "member": odd})
        text = run("diff", "--format=markdown", unrelated(), new).stdout
        self.assertEqual(re.sub("`[^`|\n]*`", "X", text.splitlines()[-1]),
                         "| added | X | X in X | no figures |")
        self.assertNotIn("\x1b", text + run("diff", unrelated(), new).stdout)
        self.assertEqual(changes(unrelated(), new)[-1]["name"], odd)

    def test_it_fits_a_comment(self):
        for folder in ("short", "long/" * 600):
            old, new = (written(*({"name": f"k{n}" * 200, "file": folder, "member": "m", "vgprs": vgprs}
                                  for n in range(200))) for vgprs in (1, 2))
            text = run("diff", "--format=markdown", old, new).stdout
            self.assertLess(len(text), 65536)
            self.assertIn(f"And {200 - text.count('| worse |')} more", text)

"""Occupancy, against clang's remarks and against cases that are worked out here."""

import random
import re

import inputs
import reference
import support
from support import rows, run, tool
from test_check import by_hand, setting, with_descriptor


def kernel_source(name, size, vgprs=1, sgprs=1, lds=0, agprs=0):
    clobbers = [f'"v{vgprs - 1}"', f'"s{sgprs - 1}"'] + [f'"a{agprs - 1}"'] * (agprs > 0)
    shared = f'local char shared[{lds}]; __asm volatile("" :: "v"(shared));' if lds else ""
    return (f"__attribute__((amdgpu_flat_work_group_size({size}, {size}))) kernel void {name}(void) "
            f'{{ {shared} __asm volatile("" ::: {", ".join(clobbers)}); }}\n')


def compile_with_remarks(source, processor, flags=()):
    """The object, and the waves that the compiler reports for each kernel."""
    path = support.saved("kernels.cl", source)

    def make(to):
        done = tool("clang-22", "-x", "cl", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-O1", "-w", *flags,
                    f"-mcpu={processor}", "-Rpass-analysis=kernel-resource-usage", "-c", path, "-o", to)
        to.with_suffix(".txt").write_text(done.stderr)

    made = support.cached("kernels.o", [path, processor, flags], make)
    found = re.findall(r"Function Name: (\w+).*?Occupancy \[waves/SIMD\]: (\d+)",
                       made.with_suffix(".txt").read_text(), re.S)
    return made, {name: int(waves) for name, waves in found}


def sweep(processor, seed):
    chance = random.Random(f"{processor} {seed}")
    most_lds = 32 << 10 if processor.startswith("gfx6") else 64 << 10
    most_lds = {"gfx950": 160 << 10, "gfx1250": 320 << 10}.get(processor, most_lds)
    has_agprs = re.match("gfx90[8a]|gfx9[45]|gfx9-4", processor)
    for number in range(16):
        size = chance.choice((32, 64, 96, 128, 192, 256, 320, 512, 768, 1000, 1024))
        most_vgprs = 256 if size <= 256 else 64
        yield kernel_source(f"k{number}", size, chance.randint(1, chance.choice((32, most_vgprs))),
                            chance.randint(1, chance.choice((40, 80))),
                            chance.choice((0, chance.randint(1, 8000), chance.randint(1, most_lds))),
                            chance.choice((0, chance.randint(1, most_vgprs // 2))) if has_agprs else 0)


def one(processor, *flags, compiler_flags=(), **resources):
    path, _ = compile_with_remarks(kernel_source("k", **resources), processor, compiler_flags)
    return rows("kernels", *flags, path)[0]["occupancy"]


def crowded(processor, attributes, live):
    """A kernel that keeps so many values live."""
    source = f"""__attribute__(({attributes})) kernel void k(volatile global float *d) {{
        float h[{live}];
        d += __builtin_amdgcn_workitem_id_x();
        _Pragma("unroll") for (int i = 0; i < {live}; i++) h[i] = *d;
        _Pragma("unroll") for (int i = 0; i < {live}; i++) *d = h[i];
    }}"""
    return support.opencl(support.saved("crowded.cl", source), processor)


def stated(processor, **values):
    """A kernel with no descriptor, whose figures are its metadata's alone."""
    kernel = {".name": "k", ".vgpr_count": 4, ".sgpr_count": 10, ".group_segment_fixed_size": 0,
              ".wavefront_size": 64, **{f".{key}": value for key, value in values.items()}}
    return inputs.with_metadata({"amdhsa.kernels": [kernel]}, processor)


class Compiler(support.TestCase):
    def test_its_figure_on_every_processor(self):
        expected = {}
        for processor in reference.processors():
            has_modes = re.match("gfx1(?!25)", processor)
            for seed, flags in enumerate([[], ["-mwavefrontsize64", "-mcumode"]] if has_modes else [[]]):
                if has_modes and sum(processor.encode()) % 2:
                    flags = [["-mcumode"], ["-mwavefrontsize64"]][seed]
                path, waves = compile_with_remarks("".join(sweep(processor, seed)), processor, flags)
                self.assertEqual(len(waves), 16)
                expected.update({(str(path), name): count for name, count in waves.items()})
        listed = rows("kernels", *sorted({path for path, _ in expected}))
        self.assertEqual({(row["file"], row["name"]): row["occupancy"]["compiler_waves_per_simd"]
                          for row in listed}, expected)
        self.assertGreater(len(set(expected.values())), 12)


class Hardware(support.TestCase):
    def test_where_it_parts_from_the_compiler(self):
        cases = [  # 64 KiB hold two of 22,016 bytes, and a workgroup of 256 puts a wave on each SIMD
            (dict(size=256, lds=21_800), 2, 3, "lds"),
            (dict(size=64, lds=21_844), 0.5, 1, "lds"),
            # 800 SGPRs hold seven of 96 + 16
            (dict(size=256, sgprs=86), 7, 8, "sgprs"),
            # 512 VGPRs hold seven of 72, but such a workgroup has four waves on each SIMD
            (dict(size=1024, vgprs=71), 4, 7, "vgprs"),
            (dict(size=256), 8, 8, "none"),
            # 32 slots hold two workgroups of 12 waves
            (dict(size=768), 6, 6, "workgroup-slots")]
        for resources, *expected in cases:
            found = one("gfx942", **resources)
            self.assertEqual([found["waves_per_simd"], found["compiler_waves_per_simd"], found["limiter"]],
                             expected, resources)

    def test_granules_of_rdna(self):
        # 1536 VGPRs hold twelve of 120. A pair of units holds 21 of 6 KiB, and one unit holds 10
        self.assertEqual(one("gfx1100", size=128, vgprs=97)["waves_per_simd"], 12)
        self.assertEqual(one("gfx1030", size=64, lds=5121)["waves_per_simd"], 21 * 2 / 4)
        self.assertEqual(one("gfx1030", size=64, lds=5121, compiler_flags=["-mcumode"])["waves_per_simd"], 10)

    def test_the_launch(self):
        path = stated("gfx942", max_flat_workgroup_size=512, group_segment_fixed_size=16_384)

        def found(*flags, path=path):
            o = rows("kernels", *flags, path)[0]["occupancy"]
            return o and (o["waves_per_simd"], o["limiter"], o["block_size"], o["block_size_source"])

        self.assertEqual(found(), (8, "none", 512, "maximum"))
        self.assertEqual(found("--block-size", "16x8"), (2, "lds", 128, "option"))
        self.assertEqual(found("--dynamic-lds", "16K"), (4, "lds", 512, "maximum"))
        self.assertEqual(found("--dynamic-lds", 50_000), (0, "lds", 512, "maximum"))
        self.assertEqual(found("--block-size", 1024), (0, "block-size", 1024, "option"))
        fixed = stated("gfx942", max_flat_workgroup_size=512, reqd_workgroup_size=[8, 4, 2])
        self.assertEqual(found(path=fixed), (8, "none", 64, "required"))
        self.assertIsNone(found(path=stated("gfx942")))
        self.assertEqual(found("--block-size=64", path=stated("gfx942")), (8, "none", 64, "option"))
        for size in ("0", "1025", "64x", "64x64", "x"):
            self.assertIn("--block-size needs", run("kernels", "--block-size", size, path, status=2).stderr)

    def test_a_maximum_that_does_not_fit_gives_way_to_the_largest_block_that_does(self):
        # A SIMD of gfx1250 has 1024 VGPRs for waves of 32, and one of gfx942 has 512 for waves of 64
        for processor, wave, vgprs, largest, waves in (("gfx1250", 32, 1024, 128, 1),
                                                       ("gfx1250", 32, 320, 384, 3),
                                                       ("gfx942", 64, 200, 512, 2)):
            figures = dict(wavefront_size=wave, vgpr_count=vgprs, max_flat_workgroup_size=1024)
            path = stated(processor, **figures)
            o = rows("kernels", path)[0]["occupancy"]
            self.assertEqual((o["block_size"], o["block_size_source"], o["waves_per_simd"]),
                             (largest, "fitted", waves))
            for args in (["--block-size", largest + 1, path],
                         [stated(processor, **figures, reqd_workgroup_size=[32, 32, 1])]):
                o = rows("kernels", *args)[0]["occupancy"]
                self.assertEqual((o["waves_per_simd"], o["largest_block_size"]), (0, largest))
                text = run("kernels", *args, support.rocrand_objects()["gfx803"]).stdout
                self.assertIn(f"does not fit; the largest that fits is {largest},", text)

    def test_a_launch_that_nothing_fits_or_the_kernel_refuses(self):
        def step(*flags, **values):
            path = stated("gfx942", max_flat_workgroup_size=512, **values)
            return rows("kernels", *flags, path)[0]["occupancy"]["next_step"]

        self.assertEqual(step("--dynamic-lds=65540"), "no block fits; 4 fewer bytes of LDS give 2 waves")
        self.assertRegex(step("--block-size=1024"),
                         "more than the kernel allows; .* 512, which gives 8 waves")
        self.assertEqual(step("--block-size=128", reqd_workgroup_size=[64, 1, 1]),
                         "the kernel requires a block size of 64")

    def test_polaris_holds_eight_waves_and_fiji_ten(self):
        path, remarks = compile_with_remarks(kernel_source("k", 256), "gfx803")
        for names, waves in (("rx580", 8), ("Radeon RX 560", 8), ("polaris12", 8), ("gfx803", 8),
                             ("fiji", 10),
                             ("r9 nano,gfx900", 10), ("mi8,rx480", 8), ("mi8,gfx8*", 8)):
            o = rows("kernels", "-t", names, path)[0]["occupancy"]
            self.assertEqual((o["waves_per_simd"], o["max_waves_per_simd"], o["compiler_waves_per_simd"]),
                             (waves, waves, remarks["k"]), names)
        self.assertEqual(one("gfx803", size=256)["waves_per_simd"], 8)
        self.assertEqual(one("gfx802", size=64, vgprs=8)["max_waves_per_simd"], 10)

    def test_limits_that_are_not_worked_out_make_it_a_bound(self):
        # The byte and the bit of shared VGPRs, dynamic VGPRs, named barriers and the split of the cache
        for processor, byte, bit in (("gfx1030", 44, 0), ("gfx1201", 52, 6), ("gfx1250", 44, 17),
                                     ("gfx1250", 44, 14),
                                     ("gfx1250", 44, 18)):
            for value in (0, 1):
                path = self.write("k.co", with_descriptor(processor, (byte, bit, 1, value))[0])
                self.assertEqual(rows("kernels", path)[0]["occupancy"]["is_upper_bound"], value,
                                 (processor, bit))

    def test_absurd_counts(self):
        path = stated("gfx942", max_flat_workgroup_size=1 << 60, vgpr_count=1 << 62,
                      group_segment_fixed_size=1 << 63)
        self.assertEqual(rows("kernels", path)[0]["occupancy"]["waves_per_simd"], 0)

    def test_the_worst_is_sorted_first(self):
        waves = [
            row["occupancy"]["waves_per_simd"]
            for row in rows("kernels", "--sort=occupancy", support.rocrand())]
        self.assertEqual(waves, sorted(waves))
        self.assertGreater(len(set(waves)), 3)


class NextStep(support.TestCase):
    def test_taking_it_gives_what_it_says_and_less_does_not(self):
        for processor, key, noun, resources in (("gfx90a", "vgprs", "VGPRs", dict(size=256, vgprs=99)),
                                                ("gfx1100", "vgprs", "VGPRs", dict(size=256, vgprs=200)),
                                                ("gfx906", "sgprs", "SGPRs", dict(size=256, sgprs=85)),
                                                ("gfx950", "lds", "bytes of LDS", dict(size=128,
                                                                                       lds=50_000))):
            now = one(processor, **resources)
            fewer, waves = re.fullmatch(rf"(\d+) fewer {noun} give ([\d.]+) waves", now["next_step"]).groups()
            after = [
                one(processor, **{**resources, key: resources[key] - int(fewer) + more})["waves_per_simd"]
                for more in (0, 1)]
            self.assertEqual(after, [float(waves), now["waves_per_simd"]], processor)

    def test_agprs_count_where_they_limit(self):
        step = one("gfx942", size=256, vgprs=100, agprs=40)["next_step"]
        self.assertEqual(step, "12 fewer registers (VGPRs + AGPRs) give 4 waves")
        self.assertEqual(one("gfx942", size=256, vgprs=100, agprs=28)["waves_per_simd"], 4)
        step = one("gfx908", size=256, vgprs=10, agprs=100)["next_step"]
        self.assertEqual(step, "at most 84 VGPRs and 84 AGPRs give 3 waves")
        self.assertEqual(one("gfx908", size=256, vgprs=84, agprs=84)["waves_per_simd"], 3)

    def test_a_count_that_was_set_by_hand_is_saved_in_the_descriptor(self):
        path = by_hand(setting(".vgpr_count", 140), next_free_vgpr=200)
        self.assertEqual(rows("kernels", path)[0]["occupancy"]["next_step"],
                         "72 fewer VGPRs in the descriptor give 2 waves")

    def test_the_block_size_that_it_advises_against_spills_ends_them(self):
        for processor, live in (("gfx906", 100), ("gfx942", 150), ("gfx1100", 220), ("gfx1250", 150)):
            (row,) = rows("kernels", crowded(processor, "amdgpu_flat_work_group_size(1, 1024)", live))
            self.assertGreater(row["vgpr_spills"], 0)
            step = row["occupancy"]["next_step"]
            self.assertNotIn("fewer VGPRs", step)
            size, now = map(int, re.search(r"size of (\d+) or less \(__launch_bounds__.* not (\d+)",
                                           step).groups())
            self.assertEqual(now, row["vgprs"])
            after = reference.stated_kernels(crowded(processor, f"amdgpu_flat_work_group_size(1, {size})",
                                                     live))
            self.assertEqual(after["k"][".vgpr_spill_count"], 0, processor)

    def test_no_block_size_is_advised_where_none_helps(self):
        for processor, more, live, advice in (("gfx1201", "", 300, "already has all"),
                                              ("gfx942", "", 560, "already has all"),
                                              ("gfx942", ", amdgpu_waves_per_eu(4)", 150,
                                               "amdgpu_waves_per_eu")):
            path, smaller = (crowded(processor, f"amdgpu_flat_work_group_size(1, {size}){more}", live)
                             for size in (256, 64))
            spills = [reference.stated_kernels(each)["k"][".vgpr_spill_count"] for each in (path, smaller)]
            self.assertTrue(0 < spills[0] <= spills[1], spills)
            step = rows("kernels", path)[0]["occupancy"]["next_step"]
            self.assertIn(advice, step)
            self.assertNotRegex(step + run("check", path).stdout, "launch_bounds|fewer VGPRs")

    def test_the_text_has_it_for_one_kernel(self):
        source = kernel_source("first", size=256, vgprs=99)
        alone, both = (compile_with_remarks(text, "gfx90a")[0]
                       for text in (source, source + kernel_source("other", 768)))
        for args in ([alone], ["-k", "first", both]):
            self.assertRegex(
                run("kernels", *args).stdout,
                r" 256 +4 +VGPRs +4 +first\n  next step: 3 fewer VGPRs give 5 waves\n\Z")
        self.assertNotIn("next step", run("kernels", both).stdout)


class Agprs(support.TestCase):
    def test_text_gives_the_two_kinds_apart(self):
        for processor, total, heading in (("gfx942", 442, "256 VGPRs + 186 AGPRs"),
                                          ("gfx908", 256, "256 VGPRs, 186 AGPRs")):
            path, _ = compile_with_remarks(kernel_source("k", 256, vgprs=256, agprs=186), processor)
            (row,) = rows("kernels", path)
            self.assertEqual((row["vgprs"], row["arch_vgprs"], row["agprs"]), (total, 256, 186))
            self.assertRegex(run("kernels", path).stdout, rf"{processor} +256 +186 ")
            self.assertIn(f" bytes, {heading}, ", run("disasm", path).stdout)

    def test_metadata_without_a_count_gets_the_compilers_or_none(self):
        cases = [dict(vgprs=vgprs, agprs=agprs, lds=lds) for vgprs in (3, 12, 41, 256)
                 for agprs in (0, 1, 4, 186)
                 for lds in (0, 20_000, 40_000)]
        path, _ = compile_with_remarks("".join(kernel_source(f"k{n}", 256, **case) for n,
                                               case in enumerate(cases)), "gfx942")
        without = self.write("without.o", path.read_bytes().replace(b".agpr_count", b".agpr_xxxxx"))
        for case, row in zip(cases, rows("kernels", without), strict=True):
            self.assertIn(row["agprs"], [case["agprs"]] + [None] * (case["lds"] > 0), case)

    def test_hand_written_metadata_that_counts_both_kinds_or_one(self):
        for count, expected in ((384, (256, 128)), (256, (256, 128)), (300, (300, None))):
            path = by_hand(setting(".vgpr_count", count), processor="gfx942", next_free_vgpr=384,
                           accum_offset=256)
            (row,) = rows("kernels", path)
            self.assertEqual((row["vgprs"], row["arch_vgprs"], row["agprs"]), (count, *expected))

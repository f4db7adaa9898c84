"""Occupancy, against clang's remarks and against cases that are worked out here."""

import random
import re

import inputs
import reference
import support
from support import rows, run, tool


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

    def test_the_text_has_it_for_one_kernel(self):
        source = kernel_source("first", size=256, vgprs=99)
        alone, both = (compile_with_remarks(text, "gfx90a")[0]
                       for text in (source, source + kernel_source("other", 768)))
        for args in ([alone], ["-k", "first", both]):
            self.assertRegex(
                run("kernels", *args).stdout,
                r" 256 +4 +VGPRs +4 +first\n  next step: 3 fewer VGPRs give 5 waves\n\Z")
        self.assertNotIn("next step", run("kernels", both).stdout)

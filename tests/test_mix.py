"""`kernels --mix` against the compiler's own assembly, which marks its loops."""

import collections
import re

import inputs
import support
from test_cfg import compiled
from test_disasm import PROCESSORS

WIDTHS = {"dword": 4, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16, "dwordx8": 32,
          "b32": 4, "b64": 8, "b96": 12, "b128": 16, "b256": 32}


def accesses(tally):
    return {(each["class"], each["direction"], each["bytes"]): each["count"] for each in tally["accesses"]}


class Mix(support.TestCase):
    def assert_tally(self, tally, lines):
        def count(pattern):
            return sum(bool(re.search(pattern, line)) for line in lines)

        self.assertEqual(tally["instructions"], len(lines))
        self.assertEqual([tally["classes"][name] for name in ("valu", "global", "branch")],
                         [count("^v_"), count("^global_"), count("^s_cbranch")])
        found = re.findall(r"^(s|global|flat|buffer|scratch)_(load|store)_(\w+)", "\n".join(lines), re.M)
        self.assertEqual(accesses(tally), collections.Counter(
            ("smem" if space == "s" else space, direction, WIDTHS[width])
            for space, direction, width in found))
        self.assertEqual([tally["spills"]["scratch_loads"], tally["spills"]["scratch_stores"]],
                         [count("^(buffer|scratch)_load"), count("^(buffer|scratch)_store")])

    def test_a_kernel_that_spills_in_its_loop(self):
        for processor in PROCESSORS:
            with self.subTest(processor):
                path, blocks = compiled(processor, "crowded")
                mix = support.rows("kernels", "--mix", "-k", "crowded", path)[0]["mix"]
                self.assert_tally(mix, [line for _, lines in blocks.values() for line in lines])
                (loop,) = mix["loops"]
                self.assert_tally(loop, sum((lines for code, lines in blocks.values() if "Loop" in code), []))
                self.assertEqual(mix["spills_in_loops"], loop["spills"])
                if processor == "gfx803":
                    self.assertGreater(loop["spills"]["scratch_loads"], 0)

    def test_sorted_rows_keep_their_mixes(self):
        path = support.opencl("loops.cl", "gfx90a")
        plain = {row["name"]: row["mix"] for row in support.rows("kernels", "--mix", path)}
        self.assertEqual([loop["depth"] for loop in plain["nested"]["loops"]], [3, 2])
        ranked = support.rows("kernels", "--mix", "--args", "--sort", "name", path)
        self.assertEqual([(row["name"], row["mix"]) for row in ranked], sorted(plain.items()))

    def test_an_object_whose_code_has_an_address(self):
        """Its symbols still count from the start of their section."""
        lines = ["v_mov_b32 v0, 0", "v_mov_b32 v1, 0", "s_endpgm"]
        text = inputs.kernel_text("k", {"next_free_vgpr": 8, "next_free_sgpr": 8})
        path = support.assemble(text.replace("s_endpgm", "\n".join(lines)), "gfx900")
        (row,) = support.rows("kernels", "--mix", inputs.with_text_at(path, 0x4000))
        self.assertIsNotNone(row["mix"])
        self.assert_tally(row["mix"], lines)

    def test_lds_and_lanes_as_text(self):
        path = support.assemble(""".type k,@function
            k: v_writelane_b32 v1, s0, 3
            .La: v_readlane_b32 s0, v1, 3
            v_readlane_b32 s0, v2, 3
            ds_read_u8 v2, v0
            ds_read2_b64 v[4:7], v0 offset1:1
            ds_write2_b32 v0, v4, v5 offset1:1
            s_cbranch_scc0 .La
            buffer_atomic_cmpswap v[2:3], off, s[4:7], 0 glc
            s_endpgm
            .rodata
            .amdhsa_kernel k
            .amdhsa_next_free_vgpr 8
            .amdhsa_next_free_sgpr 8
            .end_amdhsa_kernel""", "gfx900")
        self.assertIn("    spill traffic: 1 SGPR reload, 1 SGPR spill\n    of that, in loops: 1 SGPR reload\n"
                      "  loop at 8, depth 1, 6 instructions: 2 valu, 3 lds, 1 branch\n"
                      "    lds loads: 1 x 1 B, 1 x 16 B\n    lds stores: 1 x 8 B\n",
                      support.run("kernels", "--mix", path).stdout)
        self.assertIn("buffer loads: 1 x 4 B\n", support.run("kernels", "--mix", path).stdout)

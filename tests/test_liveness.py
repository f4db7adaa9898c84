"""`disasm --live` on kernels with known answers, and `--lines` and `--source` against llvm-symbolizer."""

import json
import random
import re

import support
from test_disasm import hand_written

# A step is an instruction, and then the VGPRs and the SGPRs that are live before it.
KNOWN = {
    "straight": """
        v_mov_b32 v40, 1                               ; 1 2
        v_mov_b32 v41, 2                               ; 2 2
        v_mov_b32 v42, 3                               ; 3 2
        v_fmac_f32 v40, v41, v41                       ; 3 2
        global_store_dword v0, v40, s[0:1]             ; 2 2
        s_endpgm                                       ; 0 0""",
    "round a loop": """
        v_mov_b32 v40, 1                               ; 0 1
        .La: v_mov_b32 v41, v40                        ; 1 1
        ds_write_b32 v41, v41                          ; 2 1
        s_cmp_eq_u32 s0, 0                             ; 1 1
        s_cbranch_scc0 .La                             ; 1 1
        s_endpgm                                       ; 0 0""",
    "a partial write keeps the old value, and a temporary still dies": """
        v_mov_b32 v40, 1                               ; 0 0
        v_mov_b32 v41, 1                               ; 1 0
        s_and_saveexec_b64 s[40:41], vcc               ; 1 0
        v_mov_b32 v41, 2                               ; 1 2
        v_mov_b32 v40, v41                             ; 2 2
        s_or_b64 exec, exec, s[40:41]                  ; 1 2
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "a write before the branch is whole, even inside another": """
        s_and_saveexec_b64 s[42:43], vcc               ; 0 0
        v_mov_b32 v40, 0                               ; 0 2
        v_mov_b32 v40, 1                               ; 0 2
        s_and_saveexec_b64 s[40:41], vcc               ; 1 2
        v_mov_b32 v40, 2                               ; 1 4
        s_or_b64 exec, exec, s[40:41]                  ; 1 4
        ds_write_b32 v40, v40                          ; 1 2
        s_or_b64 exec, exec, s[42:43]                  ; 0 2
        s_endpgm                                       ; 0 0""",
    "lanes that have left a loop": """
        s_mov_b64 s[40:41], 0                          ; 0 0
        .La: v_mov_b32 v40, 1                          ; 1 2
        s_or_b64 s[40:41], vcc, s[40:41]               ; 1 2
        s_andn2_b64 exec, exec, s[40:41]               ; 1 2
        s_cbranch_execnz .La                           ; 1 2
        s_or_b64 exec, exec, s[40:41]                  ; 1 2
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "a mask that is spilled": """
        v_mov_b32 v40, 1                               ; 0 0
        s_and_saveexec_b64 s[40:41], vcc               ; 1 0
        v_writelane_b32 v50, s40, 0                    ; 1 2
        v_mov_b32 v40, 2                               ; 2 1
        v_readlane_b32 s40, v50, 0                     ; 2 1
        s_or_b64 exec, exec, s[40:41]                  ; 1 2
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "constant masks": """
        v_mov_b32 v40, 0                               ; 0 0
        v_mov_b32 v40, 1                               ; 0 0
        s_mov_b64 exec, 1                              ; 1 0
        v_mov_b32 v40, 2                               ; 1 0
        s_mov_b64 exec, -1                             ; 1 0
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "a constant mask in registers": """
        v_mov_b32 v40, 1                               ; 0 0
        s_mov_b64 exec, 1                              ; 1 0
        v_mov_b32 v40, 2                               ; 1 0
        s_mov_b64 s[40:41], -1                         ; 1 0
        s_mov_b64 exec, s[40:41]                       ; 1 2
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "half of EXEC": """
        v_mov_b32 v40, 1                               ; 0 0
        s_mov_b64 exec, 0                              ; 1 0
        s_mov_b32 exec_lo, -1                          ; 1 0
        v_mov_b32 v40, 2                               ; 1 0
        s_mov_b32 exec_hi, -1                          ; 1 0
        ds_write_b32 v40, v40                          ; 1 0
        s_endpgm                                       ; 0 0""",
    "a read that stands before its write": """
        s_branch .Lb                                   ; 0 0
        .La: ds_write_b32 v40, v40                     ; 1 0
        .Lb: v_cvt_f16_f32 v40, 1.0                    ; 1 0
        s_branch .La                                   ; 1 0""",
    "halves": """
        v_mov_b32 v40, 1                               ; 1 0
        v_mov_b32 v41, 1                               ; 2 0
        ds_read_u16_d16_hi v40, v0                     ; 3 0
        v_mad_u16 v41, v0, v0, v0 op_sel:[0,0,0,1]     ; 3 0
        ds_write_b32 v40, v41                          ; 2 0
        s_endpgm                                       ; 0 0""",
    "an argument and a result": """
        v_mov_b32 v0, 1                                ; 0 2
        s_swappc_b64 s[30:31], s[4:5]                  ; 1 2
        ds_write_b32 v0, v0                            ; 1 0
        s_endpgm                                       ; 0 0""",
}


def live(body, processor="gfx90a"):
    return support.rows("disasm", "--live", "-k", "f", hand_written(body, processor))[0]


class Live(support.TestCase):
    def test_known_answers(self):
        for name, body in KNOWN.items():
            with self.subTest(name):
                counts = [step["live"] for step in live(body)["instructions"]]
                self.assertEqual([(count["vgprs"], count["sgprs"]) for count in counts],
                                 [(int(v), int(s)) for v, s in re.findall(r"; (\d+) (\d+)", body)])

    def test_the_peak_as_text(self):
        text = support.run("disasm", "--live", "-k", "f", hand_written(KNOWN["straight"])).stdout
        self.assertIn("; peak of 3 VGPRs at c\n  ;   v0, v[40:41]\n", text)
        self.assertRegex(text, r"3v\* +2s +000c  v_mov_b32_e32 v42")

    def test_agprs(self):
        function = live("ds_read_b128 a[0:3], v0\nv_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[0:3]\n"
                        "ds_write_b64 v0, a[4:5]\ns_endpgm")
        self.assertEqual([step["live"]["agprs"] for step in function["instructions"]], [0, 4, 2, 0])

    def test_banks(self):
        function = live("v_mov_b32 v40, 0\ns_set_vgpr_msb 0x40\nv_mov_b32 v40, 0\ns_set_vgpr_msb 1\n"
                        "v_add_f32 v1, v40, v40\ns_endpgm", "gfx1250")
        self.assertEqual(function["peak"]["vgprs"]["registers"], [40, 296])

    def test_an_unresolved_jump_is_said(self):
        self.assertEqual([live(f"s_setpc_b64 {to}")["peak"]["complete"] for to in ("s[2:3]", "s[30:31]")],
                         [False, True])

    def test_any_bytes(self):
        chance = random.Random(2)
        for processor in ("gfx600", "gfx950", "gfx1250"):
            words = [0xbf840000 | chance.randrange(-20, 20) & 0xffff if chance.random() < 0.1
                     else chance.getrandbits(32) for _ in range(3000)]
            function = live("".join(f".long {word}\n" for word in words) + ".byte 1", processor)
            self.assertEqual(max(step["live"]["vgprs"] for step in function["instructions"]),
                             len(function["peak"]["vgprs"]["registers"]))
            self.assertFalse(function["peak"]["complete"])

    def test_peaks_fit_the_allocation(self):
        path = support.rocrand_objects()["gfx1030"]
        text = support.run("disasm", "--live", path).stdout
        found = re.findall(r"; kernel, \d+ bytes, (\d+) VGPRs, (\d+) SGPRs.*\n"
                           r".* of (\d+) V.*\n.*\n.* of (\d+) S", text)
        self.assertEqual(len(found), 80)
        for vgprs, sgprs, vector_peak, scalar_peak in (map(int, each) for each in found):
            self.assertTrue(vgprs / 2 <= vector_peak <= vgprs and scalar_peak <= sgprs)


class Source(support.TestCase):
    def test_lines_and_text(self):
        path = support.link(support.opencl("loops.cl", "gfx90a", ["-g"]))
        source = (support.FIXTURES / "loops.cl").read_text().splitlines()
        function = support.rows("disasm", "--live", "--source", "-k", "nested", path)[0]
        addresses = [hex(step["address"]) for step in function["instructions"]]
        found = support.tool("llvm-symbolizer-22", "--output-style=JSON", "-e", path, *addresses).stdout
        expected = [{"file": at["FileName"], "line": at["Line"], "column": at["Column"] or None,
                     "text": source[at["Line"] - 1]} if at["Line"] else None
                    for at in (each["Symbol"][0] for each in json.loads(found))]
        self.assertEqual([step["source"] for step in function["instructions"]], expected)
        peak = function["peak"]["vgprs"]
        before = [at for at in expected[:addresses.index(hex(peak["address"])) + 1] if at]
        self.assertEqual((peak["file"], peak["line"]), (before[-1]["file"], before[-1]["line"]))
        self.assertIn(f"loops.cl:6\n  ; | {source[5]}\n", support.run("disasm", "--source", path).stdout)
        self.assertNotIn("; |", support.run("disasm", "--lines", path).stdout)

    def test_a_path_map_finds_a_missing_source(self):
        path = support.opencl("loops.cl", "gfx90a",
                              ["-g", f"-fdebug-prefix-map={support.FIXTURES}=/elsewhere"])
        self.assertEqual(support.run("disasm", "--source", path).stderr.count("/elsewhere/loops.cl"), 1)
        done = support.run("disasm", "--source", "--path-map", f"/elsewhere={support.FIXTURES}", path)
        self.assertIn("values[j] = value;", done.stdout)
        self.assertEqual(done.stderr, "")

    def test_without_debug_information_it_says_so(self):
        self.assertIn("; no debug information",
                      support.run("disasm", "--lines", hand_written("s_nop 0")).stdout)

    def test_not_with_asm(self):
        done = support.run("disasm", "--asm", "--live", hand_written(""), status=2)
        self.assertIn("--asm cannot", done.stderr)

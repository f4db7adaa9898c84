"""gfx6 and gfx7, which LLVM assembles and compiles for but cannot disassemble."""

import re

import isa_tools
import support
from isa_tools import Target

OLDEST = [Target("gfx600", 64), Target("gfx700", 64)]

# What the assembler demands of operands that the encoding can hold all the same.
OPERAND_RULES = re.compile("|".join([
    "violates constant bus restrictions",
    "lds_direct cannot be used with this instruction",
    "out of bounds interpolation attribute number",
    "TFE modifier has no meaning for store instructions",
    "invalid image_gather dmask",
    "image data size does not match dmask",
]))
# These have no 16-bit constants, and the assembler takes the hardware's status bits for 32-bit values only.
REFUSED_OPERANDS = re.compile(r"^v_cvt_f32_f16|^s_(setpc|rfe|movrels)_b64 .*src_")
# The assembler lets these pass even where the encoding has no room for them.
UNENCODABLE = re.compile(r"lit\(|^v_div_scale.* clamp")
# LLVM's syntax for these loses bits, on every generation.
AMBIGUOUS = re.compile(r"^s_waitcnt |^s_sendmsg|^exp .* compr|BITMASK_PERM|^s_setreg_imm32_b32 .*\.\d+$")


@isa_tools.for_each(OLDEST, "our_text_assembles_to_the_same_bytes")
@isa_tools.for_each(OLDEST, "we_decode_what_the_assembler_writes")
@isa_tools.for_each(OLDEST, "our_text_is_the_compilers")
class Oldest(support.TestCase):
    def our_text_assembles_to_the_same_bytes(self, target):
        instructions = isa_tools.some_of_each(target, 30)
        assembled = isa_tools.assemble(target, [i.text for i in instructions])
        unproven = {i.mnemonic for i in instructions}
        faults = []
        for instruction in instructions:
            code, echo, refusal = assembled[instruction.text]
            if (code, echo) == (instruction.code, instruction.text):
                unproven.discard(instruction.mnemonic)
            elif refusal:
                if not OPERAND_RULES.search(refusal) and not REFUSED_OPERANDS.search(instruction.text):
                    faults.append(f"{instruction.text}: {refusal}")
            # The assembler drops a literal that a shorter encoding can hold.
            elif len(code) >= len(instruction.code) and not AMBIGUOUS.search(instruction.text):
                faults.append(f"{instruction.code} {instruction.text}: assembles to {code} {echo}")
        self.assertFalse(faults[:20])
        self.assertEqual(unproven, set())
        self.assertGreater(len(instructions), 15000)

    def we_decode_what_the_assembler_writes(self, target):
        """The texts are those of the later generations that have most in common with these."""
        texts = [i.text for later, *manner in [("gfx803",), ("gfx700", "tame"), ("gfx1010", "tame")]
                 for i in isa_tools.some_of_each(Target(later, 64), 4, *manner)
                 if not UNENCODABLE.search(i.text)]
        expected = {code: echo for code, echo, _ in isa_tools.assemble(target, texts).values() if code}
        ours = {i.code: i.text for i in isa_tools.describe(target, list(expected))}
        faults = [(code, echo, ours.get(code)) for code, echo in expected.items() if ours.get(code) != echo]
        self.assertFalse(faults[:20])
        self.assertGreater(len(expected), 3000)

    def our_text_is_the_compilers(self, target):
        source = support.ROOT / "tests/isa/mixed.cl"
        assembly = support.opencl(source, target.processor, ["-S"]).read_text()
        listing = support.run("objdump", "-d", "-z", support.opencl(source, target.processor)).stdout

        def instructions(text):
            """The compiler gives labels where we give distances, and leaves padding to the assembler."""
            lines = (line.strip() for line in re.findall(r"^\t([a-z]\w+(?: [^;/\n]*)?)", text, re.M))
            return [re.sub(r"^(s_c?branch\w*) .*", r"\1", line) for line in lines if line != "s_nop 0"]

        self.assertEqual(instructions(listing), instructions(assembly))
        self.assertGreater(len({line.split()[0] for line in instructions(listing)}), 100)

/* The words that the ISA text and the decoder share. Each list gives an enum here and a parser in isagen. */
#ifndef GFXD_ISA_VOCABULARY_H
#define GFXD_ISA_VOCABULARY_H

/* clang-format off */
#define GFXD_CLASSES(X) \
    X(VALU, "valu") X(SALU, "salu") X(MATRIX, "matrix") X(SMEM, "smem") X(BUFFER, "buffer") \
    X(IMAGE, "image") X(FLAT, "flat") X(GLOBAL, "global") X(SCRATCH, "scratch") X(LDS, "lds") \
    X(EXPORT, "export") X(WAIT, "wait") X(CONTROL, "control") X(BRANCH, "branch") X(JUMP, "jump") \
    X(CALL, "call") X(END, "end")

/* Registers that an instruction can use without naming them. */
#define GFXD_IMPLICITS(X) X(VCC, "vcc") X(SCC, "scc") X(EXEC, "exec") X(M0, "m0") X(PC, "pc") X(MODE, "mode")

#define GFXD_TYPE_KINDS(X) \
    X(NONE, "none") X(BITS, "bits") X(UNSIGNED, "unsigned") X(SIGNED, "signed") X(FLOAT, "float") \
    X(BFLOAT, "bfloat") X(MINIFLOAT, "minifloat") X(MASK, "mask")

/* What an operand turns out to be. */
#define GFXD_OPERAND_KINDS(X) \
    X(INVALID, "invalid") X(IMMEDIATE, "immediate") X(LITERAL, "literal") X(WIDE_LITERAL, "wide_literal") \
    X(INTEGER, "integer") X(FLOAT, "float") X(WORD, "word") X(SGPR, "sgpr") X(TTMP, "ttmp") X(VGPR, "vgpr") \
    X(AGPR, "agpr") X(VCC, "vcc") X(EXEC, "exec") X(SCC, "scc") X(M0, "m0") X(NULL, "null") \
    X(SPECIAL, "special")

#define GFXD_LITERAL_STYLES(X) \
    X(TYPED, "typed") X(HEX, "hex") X(VALUE, "value") X(INTEGER, "integer") X(BITS, "bits") \
    X(SPLAT, "splat") X(UNMARKED, "unmarked")

/* How a field that is not looked up in a space is written. */
#define GFXD_STYLES(X) \
    X(SPACE, "space") X(FLAG, "flag") X(UNSIGNED, "unsigned") X(SIGNED, "signed") X(HEX, "hex") \
    X(SIGNED_HEX, "signed_hex") X(SMALL, "small") X(BITS, "bits") X(TRUTH_TABLE, "truth_table") \
    X(BRANCH, "branch") X(HWREG, "hwreg") X(VERSION, "version") X(WAITCNT, "waitcnt") X(DEPCTR, "depctr") \
    X(DELAY, "delay") X(MESSAGE, "message") X(MESSAGE_WITH_OPERATION, "message_with_operation") \
    X(GPR_IDX, "gpr_idx") X(ATTRIBUTE, "attribute") X(DPP8, "dpp8") X(SWIZZLE, "swizzle") \
    X(SWIZZLE_OR_ROTATE, "swizzle_or_rotate") X(UNIFIED_FORMAT, "unified_format") \
    X(SPLIT_FORMAT, "split_format") X(DMASK, "dmask") X(DIMENSION, "dimension") X(A16, "a16") X(TFE, "tfe") \
    X(D16, "d16") X(VGPR_BANKS, "vgpr_banks")

#define GFXD_SYMBOL_SETS(X) \
    X(DATA_FORMATS, "data_formats") X(NUMBER_FORMATS, "number_formats") \
    X(UNIFIED_FORMATS, "unified_formats") X(HARDWARE_REGISTERS, "hardware_registers") \
    X(MESSAGES, "messages") X(GEOMETRY_OPERATIONS, "geometry_operations") \
    X(SYSTEM_OPERATIONS, "system_operations") X(DELAY_CAUSES, "delay_causes") \
    X(DELAY_SKIPS, "delay_skips") X(VERSIONS, "versions")

#define GFXD_COUNTER_SETS(X) X(WAIT, "wait_counters") X(DEPENDENCY, "dependency_counters")

/* What an image instruction's address holds, and what else sizes its operands. */
#define GFXD_IMAGE_TRAITS(X) \
    X(COORDINATES, "coordinates") X(LEVEL, "level") X(OFFSET, "offset") X(BIAS, "bias") \
    X(COMPARE, "compare") X(GRADIENTS, "gradients") X(G16, "g16") X(GATHER, "gather") X(ATOMIC, "atomic") \
    X(SWAP, "swap") X(DIMENSION, "dimension") X(TAIL, "tail") X(SCATTERED, "scattered") \
    X(SAMPLER, "sampler") X(SAMPLES, "samples") X(EVEN, "even")

/* What LLVM's assembler demands of an instruction's operands taken together. These are flags in the text. */
#define GFXD_LIMITS(X) \
    X(ONE_SCALAR, "one_scalar") X(TWO_SCALARS, "two_scalars") X(LANE_IN_M0, "lane_in_m0") \
    X(WHOLE_OVERLAP, "whole_overlap") X(OTHER_BANKS, "other_banks") X(SAME_SOURCE, "same_source") \
    X(FOUR_BANKS, "four_banks") X(FREE_MOVES, "free_moves") X(SHORT_TOO, "short_too") \
    X(LONG_LITERALS, "long_literals")

#define GFXD_AS_LIMIT(id, word) GFXD_LIMIT_##id,
#define GFXD_AS_CLASS(id, word) GFXD_CLASS_##id,
#define GFXD_AS_IMPLICIT(id, word) GFXD_IMPLICIT_##id,
#define GFXD_AS_TYPE_KIND(id, word) GFXD_TYPE_##id,
#define GFXD_AS_OPERAND_KIND(id, word) GFXD_OPERAND_##id,
#define GFXD_AS_LITERAL_STYLE(id, word) GFXD_LITERAL_##id,
#define GFXD_AS_STYLE(id, word) GFXD_STYLE_##id,
#define GFXD_AS_SYMBOL_SET(id, word) GFXD_SYMBOLS_##id,
#define GFXD_AS_COUNTER_SET(id, word) GFXD_COUNTERS_##id,
#define GFXD_AS_IMAGE_TRAIT(id, word) GFXD_TRAIT_##id,
#define GFXD_AS_WORD(id, word) word,

typedef enum { GFXD_CLASSES(GFXD_AS_CLASS) GFXD_CLASS_COUNT } gfxd_class;
typedef enum { GFXD_IMPLICITS(GFXD_AS_IMPLICIT) GFXD_IMPLICIT_COUNT } gfxd_implicit;
typedef enum { GFXD_TYPE_KINDS(GFXD_AS_TYPE_KIND) } gfxd_type_kind;
typedef enum { GFXD_OPERAND_KINDS(GFXD_AS_OPERAND_KIND) } gfxd_operand_kind;
typedef enum { GFXD_LITERAL_STYLES(GFXD_AS_LITERAL_STYLE) } gfxd_literal_style;
typedef enum { GFXD_STYLES(GFXD_AS_STYLE) } gfxd_style;
typedef enum { GFXD_SYMBOL_SETS(GFXD_AS_SYMBOL_SET) GFXD_SYMBOL_SET_COUNT } gfxd_symbol_set;
typedef enum { GFXD_COUNTER_SETS(GFXD_AS_COUNTER_SET) GFXD_COUNTER_SET_COUNT } gfxd_counter_set;
typedef enum { GFXD_IMAGE_TRAITS(GFXD_AS_IMAGE_TRAIT) } gfxd_image_trait;
typedef enum { GFXD_LIMITS(GFXD_AS_LIMIT) GFXD_LIMIT_COUNT } gfxd_limit;
/* clang-format on */

#endif

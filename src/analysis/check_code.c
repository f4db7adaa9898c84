/* A kernel's own instructions: whether they are any, and whether they keep to its registers. */
#include "analysis/check_parts.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint32_t ends[GFXD_REGISTER_FILES]; /* one past the highest register that is named */
    uint64_t offsets[GFXD_REGISTER_FILES];
    uint64_t bad_words, first_bad, first_bad_address;
    uint64_t unknown_banks, first_unknown; /* instructions */
} usage;

/* Of the instructions that start before `end`. A VGPR whose bank is unknown counts as in the lowest. */
static void survey(usage *u, const gfxd_function *f, uint64_t end) {
    for (uint32_t i = 0; i < f->count && gfxd_address_of(f, i) < end; i++) {
        const gfxd_encoding *d = f->insns[i].is;
        const uint64_t offset = f->code.origin + f->insns[i].offset;
        for (unsigned file = 0; file < GFXD_REGISTER_FILES; file++) {
            if (GFXD_UNLIKELY(d->register_ends[file] > u->ends[file])) {
                u->ends[file] = d->register_ends[file];
                u->offsets[file] = offset;
            }
        }
        if (GFXD_UNLIKELY(d->as.is_data) && d->size == 4 && !u->bad_words++) {
            u->first_bad = offset;
            u->first_bad_address =
                gfxd_address_of(f, i) - gfxd_elf_value_base(f->relocs->map->elf, f->region->symbol->section);
        }
        if (GFXD_UNLIKELY(d->as.unknown_banks) && !u->unknown_banks++)
            u->first_unknown = offset;
    }
}

static void compare_with_descriptor(const gfxd_check *check, const gfxd_kernel *kernel, const usage *u) {
    static const char *const letters[GFXD_REGISTER_FILES] = {"vV", "aA", "sS"};
    const gfxd_reservation r = gfxd_descriptor_reservation(kernel->descriptor);
    /* Hand-written code may reach its AGPRs by the numbers of VGPRs. */
    uint64_t allocated[GFXD_REGISTER_FILES] = {r.vgprs, r.agprs == GFXD_UNKNOWN ? r.vgprs : r.agprs, r.sgprs};
    if (u->ends[GFXD_VGPRS] > allocated[GFXD_VGPRS])
        allocated[GFXD_VGPRS] += 8 * gfxd_descriptor_value(kernel->descriptor, "shared_vgpr_count");
    char split[64] = "";
    if (r.agprs && r.agprs != GFXD_UNKNOWN)
        (void)snprintf(split, sizeof split, ", of which %" PRIu64 " are AGPRs", r.agprs);
    for (gfxd_register_file file = GFXD_VGPRS; file < GFXD_REGISTER_FILES; file++)
        if (u->ends[file] > allocated[file] &&
            !gfxd_descriptor_value(kernel->descriptor, "enable_dynamic_vgpr"))
            gfxd_find(check, GFXD_RULE_CODE_REGISTERS, kernel->name, u->offsets[file],
                      "the code uses %c%" PRIu32 ", and the descriptor allocates %" PRIu64 " %cGPRs%s",
                      letters[file][0], u->ends[file] - 1, allocated[file], letters[file][1],
                      file == GFXD_VGPRS ? split : "");
}

/* A kernel's stated size may take in further functions. */
static bool survey_kernel(usage *u, gfxd_checked_code *code, const gfxd_region *region, uint64_t size,
                          gfxd_error *err) {
    const gfxd_regions all = code->program.regions;
    const gfxd_symbol *first = region->symbol;
    const uint64_t start = first->value + region->header_size,
                   end = size < UINT64_MAX - start ? start + size : UINT64_MAX;
    for (; region < all.items + all.count && region->symbol->section == first->section &&
           region->symbol->value < end;
         region++) {
        gfxd_function f;
        code->surveyed += region->size;
        if (code->surveyed >
            GFXD_MAX_OVERLAP * code->program.elf->range.size + ((uint64_t)GFXD_SHARED_CODE_MIB << 20))
            return gfxd_fail(
                err, gfxd_region_range(code->program.elf, region, 0).offset,
                "the kernels overlap too often (damaged file?); the code of the rest is not checked");
        if (gfxd_is_data_symbol(region->symbol))
            continue;
        if (!gfxd_function_open(&f, &code->program, region, GFXD_INSTRUCTIONS, code->decoder, err))
            return false;
        survey(u, &f, end);
        gfxd_function_close(&f);
    }
    return true;
}

static bool open_code(const gfxd_check *check, gfxd_checked_code *code, gfxd_error *err) {
    if (!code->program.elf) {
        gfxd_program_open_quietly(&code->program, check->elf, &code->kernels, err);
        code->decoder = gfxd_decoder_create(check->elf->range.size, err);
    }
    return code->decoder && !check->elf->arena.has_failed;
}

void gfxd_check_code(const gfxd_check *check, const gfxd_kernel *kernel, gfxd_checked_code *code,
                     gfxd_error *err) {
    const gfxd_processor *processor = kernel->footprint.processor;
    const uint64_t size = kernel->value[GFXD_KERNEL_CODE_BYTES];
    if (!processor || !gfxd_isa_find(processor->name, 0) || !kernel->function || !size ||
        size == GFXD_UNKNOWN || !open_code(check, code, err))
        return;
    const gfxd_region *region = gfxd_region_of_kernel(&code->program, kernel);
    usage u = {0};
    if (!region)
        gfxd_find(check, GFXD_RULE_NOT_CHECKED, kernel->name, gfxd_descriptor_offset(check, kernel),
                  "its code is in no executable section of the file");
    if (!region || !survey_kernel(&u, code, region, size, err))
        return;
    if (u.bad_words)
        gfxd_find(check, GFXD_RULE_CODE_UNDECODABLE, kernel->name, u.first_bad,
                  "%" PRIu64 " %s no instruction of %s, the first at address 0x%" PRIx64, u.bad_words,
                  u.bad_words == 1 ? "word is" : "words are", processor->name, u.first_bad_address);
    if (u.unknown_banks)
        gfxd_find(check, GFXD_RULE_NOT_CHECKED, kernel->name, u.first_unknown,
                  "the VGPR bank of %" PRIu64 " instruction%s is not known, so higher VGPRs may be in use",
                  u.unknown_banks, u.unknown_banks == 1 ? "" : "s");
    if (kernel->descriptor)
        compare_with_descriptor(check, kernel, &u);
}

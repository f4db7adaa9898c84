#include "kernel/recover.h"

#include "base/number.h"
#include "base/text.h"
#include "elf/identity.h"
#include "kernel/metadata.h"

typedef struct {
    gfxd_symbol record, function; /* the same for an amd_kernel_code_t */
    gfxd_reservation reservation;
    uint64_t vgprs; /* exact, so known only from an amd_kernel_code_t */
} find;

typedef struct {
    gfxd_elf *elf;
    gfxd_error *err;
    find *items;
    size_t count, stated_count;
    bool agrees; /* the metadata so far, with the finds in their order */
} search;

gfxd_text gfxd_stand_in_name(const char *prefix, uint64_t number, gfxd_arena *arena, gfxd_error *err) {
    char *name = gfxd_arena_alloc(arena, strlen(prefix) + sizeof "0x" + GFXD_NUMBER_MAX, 1, err);
    if (!name)
        return (gfxd_text){"", 0};
    *gfxd_put_hex(stpcpy(stpcpy(name, prefix), "0x"), number, 1) = '\0';
    return gfxd_text_of(name);
}

/* As instructions, these bytes would be a run of v_cndmask or s_nop that no compiler writes. */
static bool is_kernel_code(gfxd_reader r) {
    enum { LAST_MINOR = 2, MACHINE_AMDGPU = 1 };
    const uint64_t major = gfxd_read_le(&r, 4), minor = gfxd_read_le(&r, 4), machine = gfxd_read_le(&r, 2);
    gfxd_read_bytes(&r, 6);
    return r.size == GFXD_KERNEL_CODE_SIZE && major == 1 && minor <= LAST_MINOR &&
           machine == MACHINE_AMDGPU && gfxd_read_le(&r, 8) == GFXD_KERNEL_CODE_SIZE;
}

bool gfxd_starts_with_kernel_code(const gfxd_elf *elf, const gfxd_symbol *symbol) {
    uint8_t buffer[GFXD_KERNEL_CODE_SIZE];
    gfxd_error unread = {0};
    return is_kernel_code(
        gfxd_range_read(gfxd_elf_symbol_range(elf, symbol, sizeof buffer), buffer, &unread));
}

static bool has_reserved_zeros(gfxd_reader r) {
    static const uint8_t reserved_words[] = {12, 24, 28, 32, 36, 40, 60};
    uint64_t word = 0;
    for (size_t i = 0; i < GFXD_COUNT(reserved_words) && !word; i++)
        gfxd_peek_le(&r, reserved_words[i], 4, &word);
    return !word;
}

static void examine(search *s, gfxd_reader bytes, gfxd_symbol at) {
    const bool is_header = bytes.size == GFXD_KERNEL_CODE_SIZE;
    if (is_header ? !is_kernel_code(bytes) : !has_reserved_zeros(bytes))
        return;
    const gfxd_descriptor descriptor = {bytes.data, bytes.size};
    find found = {at, at, gfxd_descriptor_reservation(&descriptor),
                  is_header ? gfxd_kernel_code_usage(&descriptor).vgprs : GFXD_UNKNOWN};
    if (!is_header) {
        const uint64_t entry = at.value + found.reservation.entry_offset;
        found.function = (gfxd_symbol){.value = entry, .type = GFXD_STT_FUNC, .binding = GFXD_STB_GLOBAL};
        found.function.section = entry % GFXD_ENTRY_ALIGNMENT ? 0 : gfxd_elf_section_at(s->elf, entry);
        if (!(s->elf->sections[found.function.section].flags & GFXD_SHF_EXECINSTR))
            return;
    }
    find *items = gfxd_arena_grow(&s->elf->arena, s->items, s->count, sizeof *items, s->err);
    if (!items)
        return;
    s->items = items;
    items[s->count++] = found;
}

static void scan(search *s, uint32_t index, bool for_headers) {
    const gfxd_section *section = &s->elf->sections[index];
    const size_t size = for_headers ? GFXD_KERNEL_CODE_SIZE : GFXD_DESCRIPTOR_SIZE;
    const uint64_t base = s->elf->header.type == GFXD_ET_REL ? 0 : section->address;
    gfxd_arena scratch = {0};
    gfxd_reader r = gfxd_range_load(gfxd_elf_section_range(s->elf, section), &scratch, s->err);
    const size_t skipped = (size_t)((0 - base) % size);
    gfxd_read_bytes(&r, skipped < r.size ? skipped : r.size);
    while (gfxd_reader_left(&r) >= size) {
        const gfxd_symbol at = {.value = base + r.pos,
                                .size = for_headers ? 0 : size,
                                .section = index,
                                .type = for_headers ? GFXD_STT_AMDGPU_HSA_KERNEL : GFXD_STT_OBJECT,
                                .binding = GFXD_STB_GLOBAL};
        examine(s, gfxd_read_part(&r, size), at);
    }
    if (scratch.has_failed)
        gfxd_arena_fail(&s->elf->arena, s->err);
    gfxd_arena_free(&scratch);
}

static bool agree(uint64_t a, uint64_t b) {
    return a == b || a == GFXD_UNKNOWN || b == GFXD_UNKNOWN;
}

/* Compilers write the metadata in the order of the descriptors. */
static void take_name(void *context, const gfxd_kernel *stated, gfxd_text symbol) {
    search *s = context;
    if (s->stated_count++ >= s->count)
        return;
    find *found = &s->items[s->stated_count - 1];
    found->function.name = gfxd_stated_owner(stated, symbol);
    s->agrees &= agree(found->reservation.lds_bytes, stated->value[GFXD_KERNEL_LDS_BYTES]) &&
                 agree(found->reservation.scratch_bytes, stated->value[GFXD_KERNEL_SCRATCH_BYTES]) &&
                 agree(found->reservation.kernarg_bytes, stated->value[GFXD_KERNEL_KERNARG_BYTES]) &&
                 agree(found->vgprs, stated->value[GFXD_KERNEL_VGPRS]);
}

static gfxd_symbols make_symbols(const search *s) {
    gfxd_arena *arena = &s->elf->arena;
    gfxd_symbol *symbols = gfxd_arena_alloc(arena, s->count, 2 * sizeof *symbols, s->err);
    size_t count = 0;
    for (find *f = s->items; symbols && f < s->items + s->count; f++) {
        const gfxd_text name = s->agrees && s->stated_count == s->count
                                   ? gfxd_text_copy(f->function.name, arena, s->err)
                                   : gfxd_stand_in_name("kernel_", f->function.value, arena, s->err);
        char *suffixed = gfxd_arena_alloc(arena, name.size + sizeof GFXD_DESCRIPTOR_SUFFIX, 1, s->err);
        if (!suffixed)
            break;
        memcpy(mempcpy(suffixed, name.data, name.size), GFXD_DESCRIPTOR_SUFFIX,
               sizeof GFXD_DESCRIPTOR_SUFFIX);
        f->function.name = name;
        f->record.name = (gfxd_text){suffixed, name.size + strlen(GFXD_DESCRIPTOR_SUFFIX)};
        symbols[count++] = f->function;
        if (f->record.type == GFXD_STT_OBJECT)
            symbols[count++] = f->record;
    }
    return (gfxd_symbols){symbols, count};
}

gfxd_symbols gfxd_recover_symbols(gfxd_elf *elf, gfxd_symbols symbols, gfxd_error *err) {
    for (size_t i = symbols.count; i--;) /* global symbols come last */
        if (gfxd_is_function(elf, &symbols.items[i]) || gfxd_descriptor_owner(&symbols.items[i]).size)
            return (gfxd_symbols){0};
    const bool for_headers = !gfxd_elf_is_modern(&elf->header);
    /* Until it is linked, nothing in a descriptor leads to its code. */
    if (!for_headers && elf->header.type == GFXD_ET_REL)
        return (gfxd_symbols){0};
    search s = {elf, err, .agrees = true};
    for (uint32_t i = 1; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (elf->section_count > GFXD_MAX_SEARCHED_SECTIONS) {
            if ((section->flags & GFXD_SHF_EXECINSTR) && section->size)
                gfxd_fail(
                    err, elf->range.offset,
                    "its code has no symbols, and kernels are searched for in up to %d sections, not %zu",
                    GFXD_MAX_SEARCHED_SECTIONS, elf->section_count);
        } else if (section->type == GFXD_SHT_PROGBITS &&
                   (section->flags & (for_headers ? GFXD_SHF_EXECINSTR : GFXD_SHF_ALLOC))) {
            scan(&s, i, for_headers);
        }
    }
    if (!s.count)
        return (gfxd_symbols){0};
    gfxd_stated_kernels(elf, take_name, &s, &(gfxd_error){0});
    return make_symbols(&s);
}

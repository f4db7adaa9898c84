#include "elf/versions.h"

#include <inttypes.h>

enum { FIRST_NAMED = 2, HIDDEN = 0x8000, NUMBER_SIZE = 2 };

/* A section whose records lead to each other by offsets. */
typedef struct {
    gfxd_elf *elf;
    gfxd_versions *versions;
    gfxd_reader bytes, names;
    size_t steps_left; /* keeps records that overlap from multiplying the work */
} chain;

static uint64_t field(const chain *c, uint64_t record, unsigned offset, size_t width) {
    gfxd_reader r = c->bytes;
    return gfxd_read_bytes(&r, record + offset) ? gfxd_elf_read(&c->elf->header, &r, width) : 0;
}

static bool step(chain *c) {
    if (!c->steps_left)
        return gfxd_fail(c->bytes.err, c->bytes.origin, "the records of the symbol versions overlap");
    c->steps_left--;
    return !gfxd_failed(c->bytes.err);
}

static void add(const chain *c, uint64_t stated_number, uint64_t name, bool is_defined) {
    gfxd_versions *v = c->versions;
    const size_t number = (size_t)(stated_number % HIDDEN);
    while (v->count <= number) {
        gfxd_symbol_version *grown =
            gfxd_arena_grow(&c->elf->arena, v->by_number, v->count, sizeof *grown, c->bytes.err);
        if (!grown)
            return;
        v->by_number = grown;
        grown[v->count++] = (gfxd_symbol_version){{"", 0}, .is_lost = true};
    }
    v->by_number[number] =
        (gfxd_symbol_version){gfxd_elf_string(&c->names, (uint32_t)name), is_defined, name >= c->names.size};
}

static uint64_t read_definition(chain *c, uint64_t at) {
    enum { NUMBER = 4, FIRST_NAME = 12, NEXT = 16 };
    add(c, field(c, at, NUMBER, 2), field(c, at + field(c, at, FIRST_NAME, 4), 0, 4), true);
    return field(c, at, NEXT, 4);
}

static uint64_t read_needs(chain *c, uint64_t at) {
    enum { COUNT = 2, FIRST_NEED = 8, NEXT = 12, NEED_NUMBER = 6, NEED_NAME = 8 };
    uint64_t need = at + field(c, at, FIRST_NEED, 4);
    for (uint64_t left = field(c, at, COUNT, 2); left && step(c); left--) {
        add(c, field(c, need, NEED_NUMBER, 2), field(c, need, NEED_NAME, 4), false);
        need += field(c, need, NEXT, 4);
    }
    return field(c, at, NEXT, 4);
}

static void follow(gfxd_elf *elf, gfxd_versions *versions, uint32_t type, gfxd_error *err) {
    const gfxd_section *section = gfxd_elf_section_of_type(elf, type);
    if (!section)
        return;
    gfxd_error cause = {0};
    chain c = {elf, versions, gfxd_range_load(gfxd_elf_section_range(elf, section), &elf->arena, &cause),
               gfxd_elf_load_strings(elf, section->link, &cause)};
    c.steps_left = c.bytes.size;
    uint64_t at = 0;
    for (uint32_t i = 0; i < section->info && step(&c); i++)
        at += type == GFXD_SHT_VERDEF ? read_definition(&c, at) : read_needs(&c, at);
    if (gfxd_failed(&cause))
        gfxd_fail(err, cause.offset, "section %.48s: %s", section->name.data, cause.what);
}

gfxd_versions gfxd_elf_versions(gfxd_elf *elf, gfxd_error *err) {
    const gfxd_section *numbers = gfxd_elf_section_of_type(elf, GFXD_SHT_VERSYM);
    if (!numbers)
        return (gfxd_versions){0};
    gfxd_versions versions = {true, gfxd_range_load(gfxd_elf_section_range(elf, numbers), &elf->arena, err)};
    follow(elf, &versions, GFXD_SHT_VERDEF, err);
    follow(elf, &versions, GFXD_SHT_VERNEED, err);
    return versions;
}

gfxd_symbol_version gfxd_version_of(const gfxd_elf *elf, const gfxd_versions *versions,
                                    const gfxd_symbol *symbol, size_t index, gfxd_error *err) {
    gfxd_symbol_version version = {{"", 0}};
    if (!versions->exist)
        return version;
    gfxd_reader r = versions->numbers;
    if (index >= r.size / NUMBER_SIZE) {
        version.is_lost = !gfxd_fail(err, r.origin, "the table of versions ends before the symbols do");
        return version;
    }
    gfxd_read_bytes(&r, index * NUMBER_SIZE);
    const uint64_t stated = gfxd_elf_read(&elf->header, &r, NUMBER_SIZE), number = stated % HIDDEN;
    if (number < FIRST_NAMED)
        return version;
    version.is_lost = true;
    if (number < versions->count)
        version = versions->by_number[number];
    if (version.is_lost)
        gfxd_fail(err, r.origin, "a symbol has version %" PRIu64 ", which the file does not name", number);
    version.is_default &= !(stated & HIDDEN) && symbol->raw_section != GFXD_SHN_UNDEF;
    return version;
}

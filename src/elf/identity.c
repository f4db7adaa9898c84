#include "elf/identity.h"

#include "base/text.h"

enum { V2_XNACK = 1 };

typedef struct {
    gfxd_target by_version, by_name;
    unsigned version;
    bool is_finalized;
} testimony;

static gfxd_target read_version(gfxd_reader *r, size_t width) {
    const uint64_t major = gfxd_read_le(r, width), minor = gfxd_read_le(r, width);
    const uint64_t stepping = gfxd_read_le(r, width);
    return gfxd_failed(r->err) ? (gfxd_target){0} : gfxd_target_from_version(major, minor, stepping);
}

static void hear(testimony *t, const gfxd_note *note) {
    if (!gfxd_text_is(note->owner, "AMD") && !gfxd_text_is(note->owner, "AMDGPU"))
        return;
    gfxd_error cut = {0};
    gfxd_reader r = gfxd_text_reader(note->data, note->offset, &cut);
    if (note->type == GFXD_NT_CODE_OBJECT_VERSION) {
        const uint64_t major = gfxd_read_le(&r, 4);
        t->version = major == 1 || major == 2 ? (unsigned)major : t->version;
    } else if (note->type == GFXD_NT_HSAIL) {
        t->is_finalized = true;
    } else if (note->type == GFXD_NT_ISA_VERSION) {
        gfxd_read_bytes(&r, 4); /* the lengths of two names */
        t->by_version = read_version(&r, 4);
    } else if (note->type == GFXD_NT_ISA_NAME) {
        t->by_name = gfxd_target_parse((gfxd_text){note->data.data, strnlen(note->data.data, r.size)});
    } else if (note->type == GFXD_NT_AMDGPU_METADATA && !t->version) {
        t->version = 3; /* its first producers left the ABI version at 0 */
    }
}

/* An amd_kernel_code_t repeats the version of the ISA. */
static gfxd_target target_of_first_kernel(gfxd_elf *elf) {
    enum { MACHINE_VERSION = 10, WIDTH = 2 };
    gfxd_error damage = {0};
    const gfxd_symbols symbols = gfxd_elf_symbols(elf, &damage);
    for (size_t i = 0; i < symbols.count; i++) {
        if (symbols.items[i].type != GFXD_STT_AMDGPU_HSA_KERNEL)
            continue;
        uint8_t buffer[MACHINE_VERSION + 3 * WIDTH];
        gfxd_reader r =
            gfxd_range_read(gfxd_elf_symbol_range(elf, &symbols.items[i], sizeof buffer), buffer, &damage);
        gfxd_read_bytes(&r, MACHINE_VERSION);
        return read_version(&r, WIDTH);
    }
    return (gfxd_target){0};
}

static void consult_notes(gfxd_elf *elf, gfxd_identity *identity) {
    const gfxd_notes notes = gfxd_elf_notes(elf, &(gfxd_error){0});
    testimony t = {0};
    for (size_t i = 0; i < notes.count; i++)
        hear(&t, &notes.items[i]);
    if (t.version && (identity->version || (!elf->header.osabi && t.version < 3)))
        identity->version = t.version;
    if (identity->target.processor)
        return;
    gfxd_target *target = &identity->target;
    *target = t.by_version.processor || !t.by_name.id[0] ? t.by_version : t.by_name;
    if (!target->id[0])
        *target = target_of_first_kernel(elf);
    const bool has_xnack = elf->header.flags == V2_XNACK || elf->header.flags == (V2_XNACK | 2);
    if (target->processor && (t.is_finalized || has_xnack))
        *target = gfxd_target_with_xnack(target->processor, has_xnack);
}

gfxd_identity gfxd_identify(gfxd_range range, const gfxd_elf_header *header) {
    const unsigned version = gfxd_elf_code_object_version(header);
    gfxd_identity identity = {gfxd_target_from_flags(header->flags, version), version};
    /* R600 objects are 32-bit. In others, a small number there is a set of flags. */
    if (header->is_64_bit && identity.target.processor && identity.target.processor->family == GFXD_R600)
        identity.target = (gfxd_target){0};
    if (version >= 3 || (!version && identity.target.processor))
        return identity;
    gfxd_elf elf;
    gfxd_error damage = {0};
    gfxd_elf_open(&elf, range, &damage);
    gfxd_elf_infer_sections(&elf, &damage);
    consult_notes(&elf, &identity);
    identity.lacks_memory = elf.arena.has_failed;
    gfxd_elf_close(&elf);
    return identity;
}

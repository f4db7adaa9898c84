#include "operations.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

static bool have_same_roles(const form *a, const form *b) {
    bool same = a->operands.count == b->operands.count;
    for (size_t i = 0; same && i < a->operands.count; i++)
        same = a->operands.items[i].role == b->operands.items[i].role;
    return same;
}

/* v_add_u32 has a carry on gfx8 and none on gfx9, so an id of that name would mislead on one of them. */
static void check_mnemonic(const description *isa, map *first_rows, const row *r, const char *mnemonic) {
    const int64_t first = *map_at(first_rows, mnemonic, strlen(mnemonic));
    if (first == MAP_NEW || isa->rows.items[first].operation == r->operation)
        return;
    const place other = isa->rows.items[first].at;
    die(r->at, "'%s' also names another operation (%s:%u); give them one op=, or each a name of its own",
        mnemonic, other.file, other.line);
}

void number_operations(description *isa) {
    map first_rows = {0};
    *APPEND(isa->operations) = "none";
    FOR_EACH(row, r, isa->rows) {
        const char *name = r->operation_name;
        if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
            die(r->at, "'%s' cannot name an operation", name);
        int64_t *first = map_at(&first_rows, name, strlen(name));
        if (*first == MAP_NEW) {
            *first = r - isa->rows.items;
            r->operation = (unsigned)isa->operations.count;
            *APPEND(isa->operations) = name;
        }
        const row *model = &isa->rows.items[*first];
        r->operation = model->operation;
        if (!have_same_roles(r->form, model->form))
            die(r->at, "the operation '%s' has other operands at %s:%u", name, model->at.file,
                model->at.line);
    }
    FOR_EACH(const row, r, isa->rows) {
        check_mnemonic(isa, &first_rows, r, r->name);
        FOR_EACH(const placement, p, r->placements) {
            if (p->new_name)
                check_mnemonic(isa, &first_rows, r, p->new_name);
        }
    }
}

void write_operations(const description *isa, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        die((place){0}, "%s: %s", path, strerror(errno));
    (void)fputs("/* Written by isagen from the text in isa/. */\n"
                "#ifndef GFXD_ISA_OPERATIONS_H\n#define GFXD_ISA_OPERATIONS_H\n\ntypedef enum {\n",
                file);
    FOR_EACH(const char *const, name, isa->operations) {
        (void)fputs("    GFXD_OP_", file);
        for (const char *c = *name; *c; c++)
            (void)fputc(toupper((unsigned char)*c), file);
        (void)fputs(",\n", file);
    }
    (void)fputs("    GFXD_OP_COUNT\n} gfxd_operation;\n\n#endif\n", file);
    if (ferror(file) | fclose(file))
        die((place){0}, "%s: %s", path, strerror(errno));
}

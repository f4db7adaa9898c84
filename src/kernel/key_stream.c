#include "base/text.h"
#include "kernel/old_formats.h"

typedef enum { TOP, KERNEL, ARGUMENT } level;
typedef enum { NUMBER, FLAG, TEXT, TRIPLE, VERSION, BEGIN, END } shape;

/* By the byte that stands for each. */
static const struct {
    const char *name;
    shape shape;
    uint8_t width; /* of a number */
    level level;   /* that it begins or ends */
} keys[] = {
    [1] = {"amd.MDVersion", VERSION},
    [2] = {"amd.Language", NUMBER, 1},
    [3] = {"amd.LanguageVersion", NUMBER, 2},
    [4] = {"amd.Kernels", BEGIN, .level = KERNEL},
    [5] = {"", END, .level = KERNEL},
    [6] = {"amd.KernelName", TEXT},
    [7] = {"amd.Args", BEGIN, .level = ARGUMENT},
    [8] = {"", END, .level = ARGUMENT},
    [9] = {"amd.ArgSize", NUMBER, 4},
    [10] = {"amd.ArgAlign", NUMBER, 4},
    [11] = {"amd.ArgTypeName", TEXT},
    [12] = {"amd.ArgName", TEXT},
    [13] = {"amd.ArgKind", NUMBER, 1},
    [14] = {"amd.ArgValueType", NUMBER, 2},
    [15] = {"amd.ArgAddrQual", NUMBER, 1},
    [16] = {"amd.ArgAccQual", NUMBER, 1},
    [17] = {"amd.ArgIsConst", FLAG},
    [18] = {"amd.ArgIsRestrict", FLAG},
    [19] = {"amd.ArgIsVolatile", FLAG},
    [20] = {"amd.ArgIsPipe", FLAG},
    [21] = {"amd.ReqdWorkGroupSize", TRIPLE, 4},
    [22] = {"amd.WorkGroupSizeHint", TRIPLE, 4},
    [23] = {"amd.VecTypeHint", TEXT},
    [24] = {"amd.KernelIndex", NUMBER, 4},
    [32] = {"amd.ArgPointeeAlign", NUMBER, 4},
};

static void pack_map(gfxd_packer *p, gfxd_reader *r, level here);

static void pack_value(gfxd_packer *p, gfxd_reader *r, size_t key) {
    if (keys[key].shape == BEGIN) {
        pack_map(p, r, keys[key].level);
    } else if (keys[key].shape == FLAG) {
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_BOOL, true});
    } else if (keys[key].shape == NUMBER) {
        gfxd_pack_number(p, gfxd_read_le(r, keys[key].width));
    } else if (keys[key].shape == VERSION) {
        const uint64_t version = gfxd_read_le(r, 2);
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_ARRAY, 2});
        gfxd_pack_number(p, version >> 8);
        gfxd_pack_number(p, version & 0xff);
    } else if (keys[key].shape == TRIPLE) {
        gfxd_pack(p, (gfxd_msgpack){GFXD_MSGPACK_ARRAY, 3});
        for (int i = 0; i < 3; i++)
            gfxd_pack_number(p, gfxd_read_le(r, keys[key].width));
    } else {
        gfxd_pack_text(p, gfxd_read_text(r, gfxd_read_le(r, 4)));
    }
}

/* Kernels and arguments follow one another, each between its own two keys. */
static void pack_list(gfxd_packer *p, gfxd_reader *r, size_t key) {
    const size_t opened = gfxd_pack_open(p);
    size_t count = 1;
    pack_value(p, r, key);
    for (uint64_t next = 0; !gfxd_failed(r->err) && gfxd_peek_le(r, r->pos, 1, &next) && next == key;
         count++) {
        gfxd_read_bytes(r, 1);
        pack_value(p, r, key);
    }
    gfxd_pack_close(p, opened, GFXD_MSGPACK_ARRAY, count);
}

static void pack_map(gfxd_packer *p, gfxd_reader *r, level here) {
    const size_t opened = gfxd_pack_open(p);
    size_t count = 0;
    while (!gfxd_failed(r->err) && (here != TOP || gfxd_reader_left(r))) {
        const size_t key = (size_t)gfxd_read_le(r, 1);
        if (!key) /* a filler */
            continue;
        if (key >= GFXD_COUNT(keys) || !keys[key].name ||
            (keys[key].level && keys[key].level != here + (keys[key].shape == BEGIN))) {
            gfxd_fail(r->err, gfxd_reader_offset(r) - 1, "key %zu is unknown or out of place", key);
            break;
        }
        if (keys[key].shape == END)
            break;
        gfxd_pack_text(p, gfxd_text_of(keys[key].name));
        (keys[key].shape == BEGIN ? pack_list : pack_value)(p, r, key);
        count++;
    }
    gfxd_pack_close(p, opened, GFXD_MSGPACK_MAP, count);
}

void gfxd_pack_key_stream(gfxd_packer *p, gfxd_reader *r) {
    pack_map(p, r, TOP);
}

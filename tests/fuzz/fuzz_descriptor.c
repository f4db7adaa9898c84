/* A processor's id, a code object version, and then a kernel descriptor or an amd_kernel_code_t. */
#include "kernel/directives.h"
#include "support.h"

#include <gfxdump/gfxdump.h>
#include <stdlib.h>

#define IS_TERMINATED(array) (strlen(array) + 1 < sizeof(array)) /* and so was not cut */

typedef struct {
    const gfxd_descriptor *descriptor;
    uint8_t is_explained[8 * GFXD_KERNEL_CODE_SIZE]; /* by a field, or by a fault of reserved bits */
    unsigned last_byte, faults;
} bit_account;

static bool bit_at(const gfxd_descriptor *d, unsigned bit) {
    return d->bytes[bit / 8] >> bit % 8 & 1;
}

static void check_field(bit_account *account, const gfxd_field *field) {
    const gfxd_descriptor *d = account->descriptor;
    const unsigned first = gfxd_field_first_bit(field);
    EXPECT(field->width && first + field->width <= 8 * d->size);
    uint64_t value = 0;
    for (unsigned i = 0; i < field->width; i++) {
        EXPECT(!account->is_explained[first + i]++);
        value |= (uint64_t)bit_at(d, first + i) << i;
    }
    for (unsigned i = field->width; field->kind == GFXD_FIELD_SIGNED && i < 64; i++)
        value |= (uint64_t)bit_at(d, first + field->width - 1) << i;
    EXPECT(gfxd_field_value(d, field) == value);
    EXPECT(gfxd_descriptor_field_at(d, first) == field);
    const gfxd_meaning meaning = gfxd_field_meaning(d, field);
    EXPECT(IS_TERMINATED(meaning.text));
}

static void check_fault(void *context, const gfxd_fault *fault) {
    bit_account *account = context;
    EXPECT(fault->byte >= account->last_byte && fault->byte < account->descriptor->size && fault->width);
    account->last_byte = fault->byte;
    account->faults++;
    const unsigned first = 8 * fault->byte + fault->bit % 8;
    for (unsigned bit = first; bit < first + fault->width; bit++) {
        EXPECT(account->is_explained[bit] || bit_at(account->descriptor, bit));
        account->is_explained[bit] = 1;
    }
    const gfxd_fault_message message = gfxd_fault_describe(fault);
    EXPECT(IS_TERMINATED(fault->reason) && IS_TERMINATED(message.text));
}

static void check_directives(const gfxd_descriptor *d, unsigned faults) {
    gfxd_directives directives;
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
        gfxd_descriptor_directives(d, wave_size, &directives);
        EXPECT(directives.count && directives.count <= GFXD_DESCRIPTOR_MOST_FIELDS);
        EXPECT(!faults || directives.obstacle.text[0]);
    }
    gfxd_descriptor_disassemble(d, (gfxd_feature)(d->version % 3), &directives);
    for (size_t i = 0; i < directives.count; i++)
        EXPECT(directives.items[i].name && directives.items[i].name[0]);
}

static void check_descriptor(const gfxd_descriptor *d) {
    bit_account account = {d};
    for (const gfxd_field *field = NULL; (field = gfxd_descriptor_next_field(d, field));)
        check_field(&account, field);
    gfxd_descriptor_check(d, NULL, check_fault, &account);
    for (unsigned bit = 0; d->processor && bit < 8 * d->size; bit++)
        EXPECT(account.is_explained[bit] || !bit_at(d, bit));

    const gfxd_reservation r = gfxd_descriptor_reservation(d);
    EXPECT(r.wave_size == 32 || r.wave_size == 64 || r.wave_size == GFXD_UNKNOWN);
    EXPECT(r.vgprs == GFXD_UNKNOWN || (r.vgprs && r.vgprs <= 1024));
    EXPECT(r.agprs == GFXD_UNKNOWN || r.agprs <= r.vgprs);
    if (d->size == GFXD_KERNEL_CODE_SIZE)
        gfxd_kernel_code_usage(d);
    else if (d->processor && (d->processor->family & GFXD_AMDGCN))
        check_directives(d, account.faults);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gfxd_error err = {0};
    gfxd_reader r = {data, size, .err = &err};
    gfxd_descriptor d = {.processor = gfxd_processor_by_id((unsigned)gfxd_read_le(&r, 1))};
    d.version = (unsigned)gfxd_read_le(&r, 1) % 8;
    d.size = gfxd_reader_left(&r) < GFXD_KERNEL_CODE_SIZE ? GFXD_DESCRIPTOR_SIZE : GFXD_KERNEL_CODE_SIZE;
    const uint8_t *bytes = gfxd_read_bytes(&r, d.size);
    if (!bytes)
        return -1;
    uint8_t *alone = malloc(d.size);
    EXPECT(alone);
    d.bytes = memcpy(alone, bytes, d.size);
    check_descriptor(&d);
    free(alone);
    return 0;
}

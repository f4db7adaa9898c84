#include "record/record.h"

#include "base/number.h"

static void each_in_array(const void *source, gfxd_item_visitor *visitor) {
    const gfxd_array *array = source;
    for (size_t i = 0; i < array->count; i++)
        gfxd_visit_item(visitor, (const char *)array->items + i * array->width);
}

gfxd_list gfxd_list_of(const gfxd_array *array) {
    return (gfxd_list){each_in_array, array};
}

void gfxd_datum_each(const gfxd_datum *datum, gfxd_item_visitor *visitor) {
    if (datum->kind == GFXD_KIND_ARRAY)
        each_in_array(&datum->array, visitor);
    else
        datum->list.each(datum->list.source, visitor);
}

char *gfxd_put_quarters(char *at, uint64_t quarters) {
    static const char fractions[][4] = {"", ".25", ".5", ".75"};
    return stpcpy(gfxd_put_decimal(at, quarters / 4), fractions[quarters % 4]);
}

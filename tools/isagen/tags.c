#include "tags.h"

#include "syntax.h"

typedef struct {
    const char *name;
    place first;
    unsigned uses;
} tag_record;

typedef struct {
    LIST(tag_record) records;
    map numbers;
} series;

static series flags, traits;

static int number_in(series *s, size_t limit, place at, const char *name, tag_use use) {
    int64_t *number = map_at(&s->numbers, name, strlen(name));
    if (*number == MAP_NEW) {
        if (s->records.count == limit)
            die(at, "more than %zu different tags", limit);
        *number = (int64_t)s->records.count;
        *APPEND(s->records) = (tag_record){copy_text(name, strlen(name)), at, 0};
    }
    s->records.items[*number].uses |= use;
    return (int)*number;
}

int flag_named(place at, const char *name, tag_use use) {
    return number_in(&flags, MAX_FLAGS, at, name, use);
}

int trait_named(place at, const char *name, tag_use use) {
    return number_in(&traits, MAX_TRAITS, at, name, use);
}

const char *flag_name(int flag) {
    return flags.records.items[flag].name;
}

static void check_series(const series *s) {
    FOR_EACH(const tag_record, record, s->records) {
        if (record->uses != TAG_BUILT_IN)
            die(record->first, "nothing %s '%s'", record->uses & TAG_SET ? "tests" : "sets", record->name);
    }
}

void check_tags(void) {
    check_series(&flags);
    check_series(&traits);
}

const built_in_tags *built_in(void) {
    static built_in_tags tags;
    static bool ready;
    if (ready)
        return &tags;
    const place nowhere = {0};
    tags.wave32 = flag_named(nowhere, "wave32", TAG_BUILT_IN);
    tags.wave64 = flag_named(nowhere, "wave64", TAG_BUILT_IN);
    tags.banks = flag_named(nowhere, "vgpr_banks", TAG_BUILT_IN);
    for (size_t i = 0; i < GFXD_LIMIT_COUNT; i++)
        tags.limits[i] = flag_named(nowhere, WORDS_OF(GFXD_LIMITS)[i], TAG_BUILT_IN);
    for (size_t i = 0; i < GFXD_PROPERTY_COUNT; i++)
        tags.properties[i] = flag_named(nowhere, WORDS_OF(GFXD_PROPERTIES)[i], TAG_BUILT_IN);
    tags.returns = flag_named(nowhere, "returns", TAG_BUILT_IN);
    for (size_t i = 0; i < GFXD_PURPOSE_OTHER; i++)
        tags.purposes[i] = trait_named(nowhere, WORDS_OF(GFXD_PURPOSES)[i], TAG_BUILT_IN);
    tags.half_result = trait_named(nowhere, "half_result", TAG_BUILT_IN);
    tags.half = trait_named(nowhere, "half", TAG_BUILT_IN);
    tags.wide = trait_named(nowhere, "wide", TAG_BUILT_IN);
    tags.packed = trait_named(nowhere, "packed", TAG_BUILT_IN);
    tags.floating = trait_named(nowhere, "float", TAG_BUILT_IN);
    tags.widened = trait_named(nowhere, "widened", TAG_BUILT_IN);
    for (size_t count = 0; count < GFXD_COUNT(tags.registers); count++)
        tags.registers[count] = trait_named(nowhere, formatted("r%zu", count), TAG_BUILT_IN);
    ready = true;
    return &tags;
}

/* Lists the ten kernels of a file that have the lowest occupancy.
 *
 *     cc occupancy.c $(pkg-config --cflags --libs gfxdump) -o occupancy */
#include <gfxdump/gfxdump.h>
#include <stdio.h>
#include <string.h>

static void show_kernel(const gfxd_value *row) {
    gfxd_value name = {.struct_size = sizeof name}, waves = {.struct_size = sizeof waves};
    if (gfxd_value_get(row, "demangled", &name) && gfxd_value_get(row, "occupancy/waves_per_simd", &waves))
        printf("%g waves: %.*s\n", waves.real, (int)name.number, name.bytes);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("Usage: occupancy FILE\n", stderr);
        return GFXD_TROUBLE;
    }
    gfxd_error err = {0};
    gfxd_outcome outcome = GFXD_TROUBLE;
    gfxd_query *query = gfxd_query_open("kernels", &err);
    if (query) {
        gfxd_query_set(query, "sort", "occupancy", &err);
        gfxd_query_set(query, "top", "10", &err);
        gfxd_query_add_path(query, argv[1], &err);
        const char *table;
        gfxd_value row = {.struct_size = sizeof row};
        while (gfxd_query_next(query, &table, &row))
            if (strcmp(table, "kernels") == 0)
                show_kernel(&row);
        outcome = gfxd_query_outcome(query, &err);
    }
    gfxd_query_close(query);
    if (outcome == GFXD_TROUBLE)
        (void)fprintf(stderr, "%s\n", err.what);
    return (int)outcome;
}

#include "run/rows.h"

static void begin(gfxd_run *run, const gfxd_table *table, unsigned parts, const gfxd_list *all) {
    gfxd_run_out(run);
    run->table = table;
    run->parts = parts;
    if (run->view->begin)
        run->view->begin(run, all);
}

void gfxd_rows_begin(gfxd_run *run, const gfxd_table *table, unsigned parts) {
    begin(run, table, parts, NULL);
}

void gfxd_rows_end(gfxd_run *run) {
    gfxd_run_out(run);
    if (run->view->end)
        run->view->end(run);
}

void gfxd_rows_finish(gfxd_run *run) {
    gfxd_run_out(run);
    if (!run->has_finished_rows && run->view->finish)
        run->view->finish(run);
    run->has_finished_rows = true;
}

typedef struct {
    gfxd_item_visitor visitor;
    gfxd_run *run;
} yielder;

static void yield_item(gfxd_item_visitor *visitor, const char *name, const void *item) {
    (void)name;
    gfxd_run *run = ((yielder *)visitor)->run;
    if (!run->output.out.failed)
        gfxd_yield(run, item, &run->output.out);
}

void gfxd_yield_all(gfxd_run *run, const gfxd_table *table, unsigned parts, gfxd_list rows) {
    begin(run, table, parts, &rows);
    rows.each(rows.source, &(yielder){{yield_item}, run}.visitor);
    gfxd_rows_end(run);
}

void gfxd_yield_single(gfxd_run *run, const gfxd_table *table, const void *row) {
    gfxd_yield_all(run, table, 0, gfxd_list_of(&(gfxd_array){row, 1}));
}

const gfxd_key gfxd_origin_keys[] = {
    {GFXD_KEY(gfxd_origin, file)},
    {GFXD_KEY(gfxd_origin, member)},
    {GFXD_KEY(gfxd_origin, bundle)},
    {GFXD_KEY(gfxd_origin, target)},
    GFXD_END_OF_KEYS,
};

gfxd_origin gfxd_origin_of(const gfxd_run *run, const gfxd_image *image) {
    return (gfxd_origin){image->file, image->member, image->bundle, gfxd_image_target(image),
                         gfxd_run_name_of(run, image)};
}

gfxd_origin gfxd_origin_copy(gfxd_origin origin, gfxd_arena *arena, gfxd_error *err) {
    const char **const texts[] = {&origin.file, &origin.member, &origin.target, &origin.name};
    for (size_t i = 0; i < GFXD_COUNT(texts); i++)
        if (*texts[i])
            *texts[i] = gfxd_text_copy(gfxd_text_of(*texts[i]), arena, err).data;
    return origin;
}

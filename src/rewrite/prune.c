#include "rewrite/entries.h"
#include "rewrite/fat_binary.h"

#include <zlib.h>

static void report(const gfxd_pruner *p, const gfxd_error *err, bool is_warning) {
    if (p->options->problem)
        p->options->problem(p->options->context, &(gfxd_problem){is_warning, p->member, p->place, err});
}

void gfxd_pruner_warn(const gfxd_pruner *p, uint64_t offset, const char *what) {
    gfxd_error warning = {0};
    gfxd_fail(&warning, offset, "%s", what);
    report(p, &warning, true);
}

void gfxd_pruner_fingerprint(gfxd_pruner *p, const char *text, uint64_t number) {
    uint8_t bytes[sizeof number];
    gfxd_put_le(bytes, number, sizeof bytes);
    const uLong with_text = crc32_z(p->plan->fingerprint, (const Bytef *)text, strlen(text));
    p->plan->fingerprint = (uint32_t)crc32_z(with_text, bytes, sizeof bytes);
}

static bool prune_bundles(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out) {
    gfxd_fat_binary fat = {range};
    if (gfxd_pruner_survey(p, range) && gfxd_prune_fat_binary(p, &fat) && fat.is_changed)
        gfxd_add_all(out, &fat.content);
    else
        gfxd_add_range(out, range);
    return true;
}

bool gfxd_prune_file(gfxd_pruner *p, gfxd_range range, gfxd_patchwork *out) {
    if (gfxd_range_starts(range, GFXD_ELF_MAGIC, p->err))
        return gfxd_prune_host(p, range, out);
    if (gfxd_range_starts(range, GFXD_BUNDLE_MAGIC, p->err) ||
        gfxd_range_starts(range, GFXD_COMPRESSED_MAGIC, p->err))
        return prune_bundles(p, range, out);
    if (gfxd_range_starts(range, GFXD_THIN_MAGIC, p->err))
        return gfxd_fail(p->err, GFXD_NO_OFFSET,
                         "a thin archive only names its members; prune each of those");
    return !p->member && gfxd_range_starts(range, GFXD_AR_MAGIC, p->err) && gfxd_prune_archive(p, range, out);
}

bool gfxd_prune(gfxd_prune_plan *plan, gfxd_range input, const gfxd_prune_options *options) {
    *plan = (gfxd_prune_plan){options, {&plan->arena, &plan->err}};
    gfxd_pruner p = {plan, options, &plan->arena, &plan->err, gfxd_budget_start(options->limits, input.size)};
    if (gfxd_wishes_prepare(&p) && !gfxd_prune_file(&p, input, &plan->output) && !gfxd_failed(p.err))
        gfxd_explain_unpruned(&p, input, p.err);
    if (gfxd_failed(p.err))
        report(&p, p.err, false);
    return !gfxd_failed(p.err);
}

typedef struct {
    gfxd_range left;
    gfxd_error *err;
} comparison;

static bool compare(void *context, const char *data, size_t size) {
    comparison *c = context;
    uint8_t buffer[64 << 10];
    for (size_t done = 0; done < size;) {
        const size_t part = size - done < sizeof buffer ? size - done : sizeof buffer;
        const gfxd_reader r = gfxd_range_head(c->left, buffer, part, c->err);
        if (r.size < part || memcmp(r.data, data + done, part) != 0)
            return gfxd_fail(c->err, c->left.offset, "it does not hold what was written");
        c->left = gfxd_range_from(c->left, part);
        done += part;
    }
    return true;
}

/* To prune the result again reads all its tables, pointers and hashes, and must find nothing more to do. */
bool gfxd_prune_verify(const gfxd_prune_plan *plan, gfxd_range written, gfxd_error *err) {
    comparison c = {written, err};
    if (!gfxd_patchwork_emit(&plan->output, compare, &c, err) || c.left.size)
        return gfxd_fail(err, c.left.offset, "it holds more than was written");
    gfxd_prune_options options = *plan->options;
    options.problem = NULL;
    options.limits.expansion = UINT64_MAX; /* it has the input's code in fewer bytes */
    gfxd_prune_plan again;
    if (!gfxd_prune(&again, written, &options))
        gfxd_pass_on(err, &again.err);
    else if (again.fingerprint != plan->fingerprint || again.output.size != written.size)
        gfxd_fail(err, GFXD_NO_OFFSET, "it does not have the images that were to be kept");
    gfxd_prune_free(&again);
    return !gfxd_failed(err);
}

void gfxd_prune_free(gfxd_prune_plan *plan) {
    gfxd_arena_free(&plan->arena);
}

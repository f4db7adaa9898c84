#include "render/formats.h"

#include "query/extract.h"
#include "query/info.h"
#include "query/kernels/kernels.h"
#include "query/list.h"
#include "render/documents.h"
#include "render/info.h"
#include "render/kernels.h"
#include "render/objects.h"

/* The first that fits counts, and no query stands for any. */
static const struct {
    const gfxd_query_type *query;
    const char *name;
    const gfxd_view *view;
} formats[] = {
    {&gfxd_info_query, "text", &gfxd_info_text},
    {&gfxd_list_query, "text", &gfxd_list_text},
    {&gfxd_extract_query, "text", &gfxd_extract_text},
    {&gfxd_kernels_query, "text", &gfxd_kernels_text},
    {NULL, "text", &gfxd_json_view},
    {NULL, "json", &gfxd_json_view},
    {NULL, "csv", &gfxd_csv_view},
};

const char *gfxd_format_name(const gfxd_query_type *query, size_t index) {
    for (size_t i = 0; i < GFXD_COUNT(formats); i++)
        if (!formats[i].query && !index--)
            return formats[i].name;
    for (size_t i = 0; i < GFXD_COUNT(formats); i++)
        if (formats[i].query == query && strcmp(formats[i].name, "text") != 0 && !index--)
            return formats[i].name;
    return NULL;
}

const gfxd_view *gfxd_format_view(const gfxd_query_type *query, const char *name) {
    for (size_t i = 0; i < GFXD_COUNT(formats); i++)
        if ((!formats[i].query || formats[i].query == query) && strcasecmp(formats[i].name, name) == 0)
            return formats[i].view;
    return NULL;
}

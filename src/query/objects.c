#include "query/objects.h"

#include "run/uri.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const gfxd_key listed_keys[] = {
    {GFXD_KEY_INLINE(gfxd_object_row, origin, gfxd_origin_keys)},
    {GFXD_KEY(gfxd_object_row, entry_id)},
    {GFXD_KEY(gfxd_object_row, kind)},
    {GFXD_KEY(gfxd_object_row, code_object_version)},
    {GFXD_KEY(gfxd_object_row, size)},
    {GFXD_KEY(gfxd_object_row, offset)},
    {GFXD_KEY(gfxd_object_row, uri)},
    {GFXD_KEY(gfxd_object_row, compressed)},
    {GFXD_KEY(gfxd_object_row, location)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key extracted_keys[] = {{GFXD_KEY_INLINE(gfxd_object_row, origin, listed_keys)},
                                          {GFXD_KEY(gfxd_object_row, path)},
                                          GFXD_END_OF_KEYS};

const gfxd_table gfxd_listed_objects = {"objects", listed_keys},
                 gfxd_extracted_objects = {"objects", extracted_keys};

static const char *uri_of(gfxd_objects *objects, const gfxd_image *image, char text[GFXD_URI_MAX]) {
    const gfxd_file *file = objects->run->file;
    if (!image->in_file || file->is_stream)
        return NULL;
    if (objects->resolved != file && !realpath(file->path, objects->absolute_path)) {
        objects->absolute_path[0] = '\0';
        if (errno == ENOMEM)
            gfxd_run_fail(objects->run, "out of memory");
    }
    objects->resolved = file;
    if (!objects->absolute_path[0])
        return NULL;
    gfxd_uri_format(&(gfxd_uri){objects->absolute_path, gfxd_image_offset(image), gfxd_image_size(image)}, "",
                    text);
    return text;
}

static char *location_of(gfxd_run *run, const gfxd_image *image) {
    const gfxd_place place = gfxd_image_place(image);
    char *location;
    if (asprintf(&location, "%s%s%s", image->label, place.text[0] ? ": " : "", place.text) >= 0)
        return location;
    gfxd_run_fail(run, "out of memory");
    return NULL;
}

void gfxd_objects_yield(gfxd_objects *objects, const gfxd_image *image, const char *written_path) {
    gfxd_run *run = objects->run;
    gfxd_out *out = gfxd_run_out(run);
    char uri[GFXD_URI_MAX], *location = run->view->is_for_people ? NULL : location_of(run, image);
    const gfxd_object_row row = {gfxd_origin_of(run, image),
                                 gfxd_image_entry_id(image),
                                 gfxd_image_kind_name(image->kind),
                                 image->version ? image->version : GFXD_UNKNOWN,
                                 gfxd_image_size(image),
                                 gfxd_image_offset(image),
                                 run->view->is_for_people ? NULL : uri_of(objects, image, uri),
                                 image->compressed,
                                 location,
                                 written_path};
    gfxd_yield(run, &row, out);
    free(location);
}

#include "base/source.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint64_t stream_limit = (uint64_t)GFXD_MAX_STREAM_GIB << 30;

struct gfxd_source {
    atomic_uint references;
    int fd; /* -1 for memory */
    const uint8_t *memory;
    uint8_t *owned;
    uint64_t size;
    bool is_mapped; /* `owned` is not from malloc */
};

static gfxd_source *create(int fd, const void *memory, uint64_t size, gfxd_error *err) {
    gfxd_source *source = malloc(sizeof *source);
    if (source)
        *source = (gfxd_source){1, fd, memory, NULL, size};
    else
        gfxd_fail_no_memory(err);
    return source;
}

static bool read_stream(gfxd_source *source, int fd, bool is_device, gfxd_error *err) {
    for (size_t capacity = 0;;) {
        if (source->size == capacity) {
            if (capacity && is_device)
                return gfxd_fail(err, GFXD_NO_OFFSET, "it is a device, not a file");
            if (capacity >= stream_limit || capacity > SIZE_MAX / 2)
                return gfxd_fail(err, GFXD_NO_OFFSET, "the stream is too long for memory; save it to a file");
            capacity = capacity ? 2 * capacity : (size_t)1 << 20;
            uint8_t *larger = realloc(source->owned, capacity);
            if (!larger)
                return gfxd_fail_no_memory(err);
            source->memory = source->owned = larger;
        }
        const ssize_t got = read(fd, source->owned + source->size, capacity - (size_t)source->size);
        if (got == 0)
            return true;
        if (got > 0)
            source->size += (uint64_t)got;
        else if (errno != EINTR)
            return gfxd_fail_errno(err, GFXD_NO_OFFSET, "cannot read");
    }
}

gfxd_source *gfxd_source_from_fd(int fd, gfxd_error *err) {
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        gfxd_fail_errno(err, GFXD_NO_OFFSET, "cannot open");
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    gfxd_source *source = create(-1, "", 0, err);
    if (source && S_ISREG(status.st_mode)) {
        source->fd = fd;
        source->size = (uint64_t)status.st_size;
        return source;
    }
    if (source && !read_stream(source, fd, S_ISCHR(status.st_mode), err)) {
        gfxd_source_release(source);
        source = NULL;
    }
    close(fd);
    return source;
}

gfxd_source *gfxd_source_open(const char *path, gfxd_error *err) {
    return gfxd_source_from_fd(open(path, O_RDONLY | O_CLOEXEC), err);
}

gfxd_source *gfxd_source_from_memory(const void *data, size_t size, gfxd_error *err) {
    return create(-1, size ? data : "", size, err);
}

gfxd_source *gfxd_source_adopt(void *data, size_t size, gfxd_error *err) {
    gfxd_source *source = gfxd_source_from_memory(data, size, err);
    if (source)
        source->owned = data;
    else
        free(data);
    return source;
}

/* Large ones are mapped, so that their memory goes back to the system as soon as they are released. */
gfxd_source *gfxd_source_allocate(uint64_t size, uint8_t **bytes, gfxd_error *err) {
    enum { SMALLEST_MAPPED = 256 << 10 };
    gfxd_source *source = create(-1, NULL, size, err);
    if (!source)
        return NULL;
    if (size < SMALLEST_MAPPED) {
        source->owned = calloc(1, (size_t)size + 1);
    } else if (size <= SIZE_MAX / 2) {
        void *mapping = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        source->is_mapped = mapping != MAP_FAILED;
        source->owned = source->is_mapped ? mapping : NULL;
    }
    source->memory = *bytes = source->owned;
    if (source->owned)
        return source;
    if (size > SIZE_MAX / 2)
        gfxd_fail(err, GFXD_NO_OFFSET, "%" PRIu64 " unpacked bytes are more than a %zu-bit program can hold",
                  size, 8 * sizeof(size_t));
    gfxd_fail(err, GFXD_NO_OFFSET, "out of memory for %" PRIu64 " unpacked bytes", size);
    free(source);
    return NULL;
}

/* Merely opening a device can have effects, so it looks first. It looks again in case of a swap. */
gfxd_source *gfxd_source_open_regular(const char *path, gfxd_error *err) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (fd < 0 || fstat(fd, &status) != 0 || S_ISREG(status.st_mode))
            return gfxd_source_from_fd(fd, err);
        close(fd);
    }
    gfxd_fail(err, GFXD_NO_OFFSET, "cannot open: it is not a regular file");
    return NULL;
}

gfxd_source *gfxd_source_open_process(const char *path, gfxd_error *err) {
    gfxd_source *source = gfxd_source_open_regular(path, err);
    if (source)
        source->size = INT64_MAX;
    return source;
}

gfxd_source *gfxd_source_retain(gfxd_source *source) {
    atomic_fetch_add(&source->references, 1);
    return source;
}

void gfxd_source_release(gfxd_source *source) {
    if (!source || atomic_fetch_sub(&source->references, 1) != 1)
        return;
    if (source->fd >= 0)
        close(source->fd);
    if (source->is_mapped)
        munmap(source->owned, (size_t)source->size);
    else
        free(source->owned);
    free(source);
}

gfxd_range gfxd_source_range(gfxd_source *source) {
    return (gfxd_range){source, 0, source->size};
}

gfxd_range gfxd_range_clip(gfxd_range range, uint64_t offset, uint64_t size) {
    const uint64_t start = offset < range.size ? offset : range.size;
    const uint64_t left = range.size - start;
    return (gfxd_range){range.source, range.offset + start, size < left ? size : left};
}

gfxd_range gfxd_range_slice(gfxd_range range, uint64_t offset, uint64_t size, const char *what,
                            gfxd_error *err) {
    const gfxd_range part = gfxd_range_clip(range, offset, size);
    if (part.size < size && offset > range.size)
        gfxd_fail(err, part.offset, "%s starts %" PRIu64 " bytes past the end (truncated file?)", what,
                  offset - range.size);
    else if (part.size < size)
        gfxd_fail(err, part.offset, "%s ends after %" PRIu64 " of %" PRIu64 " bytes (truncated file?)", what,
                  part.size, size);
    return part;
}

static gfxd_reader empty_reader(gfxd_range range, gfxd_error *err) {
    return (gfxd_reader){(const uint8_t *)"", 0, 0, range.offset, err};
}

static gfxd_reader memory_reader(gfxd_range range, gfxd_error *err) {
    return (gfxd_reader){range.source->memory + range.offset, (size_t)range.size, 0, range.offset, err};
}

gfxd_reader gfxd_range_read(gfxd_range range, void *buffer, gfxd_error *err) {
    const size_t size = (size_t)range.size;
    if (range.source->fd < 0)
        return memory_reader(range, err);
    for (size_t done = 0; done < size;) {
        const uint64_t offset = range.offset + done;
        const ssize_t got = pread(range.source->fd, (char *)buffer + done, size - done, (off_t)offset);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            gfxd_fail(err, offset, GFXD_SHRANK);
            return empty_reader(range, err);
        } else if (errno != EINTR) {
            gfxd_fail_errno(err, offset, "cannot read");
            return empty_reader(range, err);
        }
    }
    return (gfxd_reader){buffer, size, 0, range.offset, err};
}

gfxd_reader gfxd_range_load(gfxd_range range, gfxd_arena *arena, gfxd_error *err) {
    if (range.source->fd < 0)
        return memory_reader(range, err);
    void *buffer = gfxd_arena_alloc(arena, range.size, 1, err);
    return buffer ? gfxd_range_read(range, buffer, err) : empty_reader(range, err);
}

bool gfxd_range_starts(gfxd_range range, const char *magic, gfxd_error *err) {
    uint8_t buffer[32];
    gfxd_reader head = gfxd_range_head(range, buffer, sizeof buffer, err);
    return gfxd_text_starts(gfxd_read_text(&head, head.size), magic);
}

bool gfxd_range_equal(gfxd_range a, gfxd_range b, gfxd_error *err) {
    uint8_t buffers[2][16 << 10];
    for (uint64_t done = 0; a.size == b.size && done < a.size; done += sizeof *buffers) {
        const gfxd_reader left = gfxd_range_head(gfxd_range_from(a, done), buffers[0], sizeof *buffers, err),
                          right = gfxd_range_head(gfxd_range_from(b, done), buffers[1], sizeof *buffers, err);
        if (!left.size || left.size != right.size || memcmp(left.data, right.data, left.size) != 0)
            return false;
    }
    return a.size == b.size;
}

/* Linked into gfxdump-faulty, where it stands in front of the C library. The environment chooses a fault:
 *
 *   FAULT_ALLOCATION=N   the Nth allocation, mapping or thread is refused
 *   FAULT_READ=N         before the Nth read of a file under FAULT_FOLDER, it is cut where that starts
 *   FAULT_WRITE=N        from the Nth write on, the disk is full for all but messages
 *   FAULT_LOG=PATH       gets a line for each chance of a fault: its variable, and a hash of its callers
 *
 * It is not instrumented, since it runs before a sanitizer is ready. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SANITIZED
#include <sanitizer/lsan_interface.h>
#define NEXT(name) __asm__("__interceptor_" #name)
#else
#define NEXT(name) __asm__("__libc_" #name)
#endif

void *next_malloc(size_t size) NEXT(malloc);
void *next_calloc(size_t count, size_t size) NEXT(calloc);
void *next_realloc(void *old, size_t size) NEXT(realloc);

/* The linker sends the program's own calls of these here. */
#define WRAP(type, name, parameters)                                                                         \
    type next_##name parameters __asm__("__real_" #name);                                                    \
    type faulty_##name parameters __asm__("__wrap_" #name);                                                  \
    type faulty_##name parameters

extern const char program_start[] __asm__("__executable_start"), etext[];

typedef struct {
    const char *variable;
    unsigned long chosen;
    atomic_ulong chances;
} fault;

static fault allocation = {"FAULT_ALLOCATION"}, shrinking = {"FAULT_READ"}, full_disk = {"FAULT_WRITE"};
static bool is_ready;
static int log_fd = -1;

static void choose(fault *f) {
    const char *number = getenv(f->variable);
    f->chosen = number ? strtoul(number, NULL, 10) : 0;
}

__attribute__((constructor)) static void prepare(void) {
    choose(&allocation);
    choose(&shrinking);
    choose(&full_disk);
    void *frame = NULL;
    backtrace(&frame, 1); /* its first call loads a library, which every run must have to count alike */
    const char *path = getenv("FAULT_LOG");
    if (path)
        log_fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    is_ready = true;
}

static bool is_in_c_library(const void *address) {
    Dl_info found;
    return dladdr(address, &found) && strstr(found.dli_fname, "/libc.so");
}

/* Of the nearest ones in the program itself, which are the same in each run. It is 0 below the dynamic loader
 * or a library that it has loaded. */
static uint64_t hash_of_callers(void) {
    enum { MOST_FRAMES = 32, HASHED = 6 };
    void *frames[MOST_FRAMES];
    uint64_t hash = 0;
    for (int i = 0, hashed = 0, count = backtrace(frames, MOST_FRAMES); i < count && hashed < HASHED; i++) {
        const uintptr_t offset = (uintptr_t)frames[i] - (uintptr_t)program_start;
        if (offset < (uintptr_t)etext - (uintptr_t)program_start) {
            hash = (hash + offset) * UINT64_C(0x9e3779b97f4a7c15);
            hashed++;
        } else if (!is_in_c_library(frames[i])) {
            return 0;
        }
    }
    return hash;
}

static bool strikes(fault *f) {
    if (log_fd >= 0) {
        char line[64];
        const int size =
            snprintf(line, sizeof line, "%s %llx\n", f->variable, (unsigned long long)hash_of_callers());
        if (syscall(SYS_write, log_fd, line, size) != size)
            abort();
    }
    return is_ready && atomic_fetch_add(&f->chances, 1) + 1 == f->chosen;
}

static bool is_refused(void) {
    const bool refused = strikes(&allocation);
    errno = refused ? ENOMEM : errno;
    return refused;
}

void *malloc(size_t size) {
    return is_refused() ? NULL : next_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return is_refused() ? NULL : next_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return is_refused() ? NULL : next_realloc(ptr, size);
}

WRAP(void *, mmap64, (void *at, size_t size, int protection, int flags, int fd, off_t offset)) {
    return is_refused() ? MAP_FAILED : next_mmap64(at, size, protection, flags, fd, offset);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *argument)) {
    return is_refused() ? EAGAIN : next_pthread_create(thread, how, run, argument);
}

#ifdef SANITIZED
/* glibc's own function loses a few bytes when one of its allocations is refused. */
WRAP(locale_t, newlocale, (int categories, const char *name, locale_t base)) {
    __lsan_disable();
    const locale_t made = next_newlocale(categories, name, base);
    __lsan_enable();
    return made;
}
#endif

static bool may_be_cut(const char *link) {
    const char *folder = getenv("FAULT_FOLDER");
    char path[PATH_MAX] = "";
    return folder && readlink(link, path, sizeof path - 1) > 0 && strncmp(path, folder, strlen(folder)) == 0;
}

WRAP(ssize_t, pread64, (int fd, void *buffer, size_t size, off_t offset)) {
    char link[32];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (may_be_cut(link) && strikes(&shrinking) && truncate(link, offset) != 0)
        abort();
    return next_pread64(fd, buffer, size, offset);
}

WRAP(ssize_t, write, (int fd, const void *data, size_t size)) {
    if (fd == STDERR_FILENO ||
        !(strikes(&full_disk) || (full_disk.chosen && full_disk.chances > full_disk.chosen)))
        return next_write(fd, data, size);
    errno = ENOSPC;
    return -1;
}

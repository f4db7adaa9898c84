#include "cli/command_line.h"

#include <malloc.h>
#include <signal.h>

int main(int argc, char **argv) {
    /* These become errors of write, after which we can end in order. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
#ifdef M_MMAP_THRESHOLD
    /* Each image needs much the same memory as the last: keep it, rather than fault it in again. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
    return cli_dispatch(argc, argv);
}

/* The escape sequences for colour on a terminal. */
#ifndef GFXD_BASE_COLORS_H
#define GFXD_BASE_COLORS_H

#define GFXD_BOLD "\033[1m"
#define GFXD_DIM "\033[2m"
#define GFXD_RED "\033[1;31m"
#define GFXD_GREEN "\033[32m"
#define GFXD_YELLOW "\033[33m"
#define GFXD_CYAN "\033[36m"
#define GFXD_PLAIN "\033[0m"

#endif

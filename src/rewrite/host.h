/* Rewriting an ELF object, program or shared library. */
#ifndef GFXD_REWRITE_HOST_H
#define GFXD_REWRITE_HOST_H

#include "rewrite/rewriter.h"

gfxd_file_rewriter gfxd_rewrite_host;

#endif

/* Bundles of preprocessed source, assembly or LLVM IR, whose entries stand between two comment lines. */
#ifndef GFXD_CONTAINER_TEXT_BUNDLE_H
#define GFXD_CONTAINER_TEXT_BUNDLE_H

#include "container/format.h"

gfxd_format_test gfxd_is_text_bundle;
gfxd_format_walker gfxd_walk_text_bundle;

#endif

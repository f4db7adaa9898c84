/* Kernel descriptors as text, with a line for each field. */
#ifndef GFXD_RENDER_DESCRIPTORS_H
#define GFXD_RENDER_DESCRIPTORS_H

#include "run/rows.h"

extern const gfxd_view gfxd_descriptors_text;

#endif

/* The stand-in for roc-obj-extract. */
#ifndef GFXD_COMPAT_ROC_OBJ_EXTRACT_H
#define GFXD_COMPAT_ROC_OBJ_EXTRACT_H

#include "compat/flags.h"

extern const compat_stand_in compat_roc_obj_extract_tool;

#endif

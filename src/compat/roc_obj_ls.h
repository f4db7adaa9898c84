/* The stand-in for roc-obj-ls. */
#ifndef GFXD_COMPAT_ROC_OBJ_LS_H
#define GFXD_COMPAT_ROC_OBJ_LS_H

#include "compat/flags.h"

extern const compat_stand_in compat_roc_obj_ls_tool;

#endif

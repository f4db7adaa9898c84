/* Every instruction of one target, in every encoding that its family gives it. */
#ifndef ISAGEN_VARIANTS_H
#define ISAGEN_VARIANTS_H

#include "layouts.h"

typedef LIST(variant) variants;

variants build_variants(const context *of_target);

#endif

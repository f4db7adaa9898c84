/* Which kernel of the old build is which of the new one. */
#ifndef GFXD_ANALYSIS_PAIRING_H
#define GFXD_ANALYSIS_PAIRING_H

#include "analysis/pair.h"

/* Puts every kernel in a pair, in the inventory's arena. It is in several if its target has become several
 * that differ in features, or the reverse. Gives none, and an error, without memory. */
gfxd_pairs gfxd_pair_kernels(gfxd_inventory *inventory, gfxd_error *err);

#endif

/* A workgroup's waves are spread over up to four SIMDs, so waves per SIMD are counted in quarters. */
#ifndef GFXD_ANALYSIS_QUARTERS_H
#define GFXD_ANALYSIS_QUARTERS_H

enum { GFXD_QUARTERS = 4 };

#endif

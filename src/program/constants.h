/* Carries the addresses that code builds from the program counter along its blocks. */
#ifndef GFXD_PROGRAM_CONSTANTS_H
#define GFXD_PROGRAM_CONSTANTS_H

#include "program/addresses.h"

/* Is given each instruction that refers to something or jumps through a known value, in address order.
 * Returns false for lack of memory. */
typedef bool gfxd_use_visitor(void *context, uint32_t index, const gfxd_address_use *use);

/* For a function that has its blocks. A register is known at a block only if it is known on every path there.
 * `heeds_unreached` is as in gfxd_dataflow. Fails for lack of memory. */
bool gfxd_trace_constants(const gfxd_function *f, bool heeds_unreached, gfxd_use_visitor *visit,
                          void *context);

#endif

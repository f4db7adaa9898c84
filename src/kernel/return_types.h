/* libiberty drops the return type of a function that a local name is in. LLVM's tools show it. */
#ifndef GFXD_KERNEL_RETURN_TYPES_H
#define GFXD_KERNEL_RETURN_TYPES_H

struct demangle_component;

/* `nodes` is the array that libiberty has parsed into, and `root` is the last of them. */
void gfxd_restore_return_types(const struct demangle_component *nodes, const struct demangle_component *root);

#endif

/* A MessagePack value as JSON or YAML. It has passed gfxd_msgpack_check. Binary data becomes hex text. */
#ifndef GFXD_CLI_TREE_H
#define GFXD_CLI_TREE_H

#include "base/msgpack.h"
#include "base/out.h"

/* The value of a float of either width. */
double cli_tree_float(gfxd_msgpack item);

/* On one line. Keys become strings, and a float that JSON cannot write becomes null. */
void cli_tree_json(gfxd_out *out, gfxd_text packed);
/* In block style, with a final line end. */
void cli_tree_yaml(gfxd_out *out, gfxd_text packed, bool color);
/* The same, as LLVM's assembler needs it in .amdgpu_metadata. */
void cli_tree_llvm_yaml(gfxd_out *out, gfxd_text packed);

#endif

/* A MessagePack value as YAML. It has passed gfxd_msgpack_check. Binary data becomes hex text. */
#ifndef GFXD_RECORD_YAML_H
#define GFXD_RECORD_YAML_H

#include "base/msgpack.h"
#include "base/out.h"

/* In block style, with a final line end. */
void gfxd_write_yaml(gfxd_out *out, gfxd_text packed, bool color);
/* The same, as LLVM's assembler needs it in .amdgpu_metadata. */
void gfxd_write_llvm_yaml(gfxd_out *out, gfxd_text packed);

#endif

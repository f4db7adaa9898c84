#include "elf/amdgpu_relocations.h"

#include "base/compiler.h"

#include <stddef.h>

static const gfxd_amdgpu_relocation types[] = {
    [GFXD_R_NONE] = {"R_AMDGPU_NONE"},
    [1] = {"R_AMDGPU_ABS32_LO"},
    [2] = {"R_AMDGPU_ABS32_HI", .is_high_half = true},
    [GFXD_R_ABS64] = {"R_AMDGPU_ABS64"},
    [4] = {"R_AMDGPU_REL32", .is_relative = true},
    [GFXD_R_REL64] = {"R_AMDGPU_REL64", .is_relative = true},
    [GFXD_R_ABS32] = {"R_AMDGPU_ABS32"},
    [7] = {"R_AMDGPU_GOTPCREL", .is_relative = true, .is_of_got_entry = true},
    [GFXD_R_GOTPCREL32_LO] = {"R_AMDGPU_GOTPCREL32_LO", .is_relative = true, .is_of_got_entry = true},
    [GFXD_R_GOTPCREL32_HI] = {"R_AMDGPU_GOTPCREL32_HI", .is_relative = true, .is_high_half = true,
                              .is_of_got_entry = true},
    [GFXD_R_REL32_LO] = {"R_AMDGPU_REL32_LO", .is_relative = true},
    [GFXD_R_REL32_HI] = {"R_AMDGPU_REL32_HI", .is_relative = true, .is_high_half = true},
    [GFXD_R_RELATIVE64] = {"R_AMDGPU_RELATIVE64"},
    [GFXD_R_REL16] = {"R_AMDGPU_REL16", .is_relative = true},
};

const gfxd_amdgpu_relocation *gfxd_amdgpu_relocation_of(uint32_t type) {
    return type < GFXD_COUNT(types) && types[type].name ? &types[type] : NULL;
}

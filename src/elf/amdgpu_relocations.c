#include "elf/amdgpu_relocations.h"

#include "base/compiler.h"

#include <stddef.h>

static const gfxd_amdgpu_relocation types[] = {
    [0] = {"R_AMDGPU_NONE", "", 0},
    [1] = {"R_AMDGPU_ABS32_LO", "@abs32@lo", 4},
    [2] = {"R_AMDGPU_ABS32_HI", "@abs32@hi", 4, .is_high_half = true},
    [3] = {"R_AMDGPU_ABS64", "@abs64", 8},
    [4] = {"R_AMDGPU_REL32", "", 4, .is_relative = true},
    [5] = {"R_AMDGPU_REL64", "@rel64", 8, .is_relative = true},
    [6] = {"R_AMDGPU_ABS32", "", 4},
    [7] = {"R_AMDGPU_GOTPCREL", "@gotpcrel", 4, .is_relative = true, .is_of_got_entry = true},
    [8] = {"R_AMDGPU_GOTPCREL32_LO", "@gotpcrel32@lo", 4, .is_relative = true, .is_of_got_entry = true},
    [9] = {"R_AMDGPU_GOTPCREL32_HI", "@gotpcrel32@hi", 4, .is_relative = true, .is_high_half = true,
           .is_of_got_entry = true},
    [10] = {"R_AMDGPU_REL32_LO", "@rel32@lo", 4, .is_relative = true},
    [11] = {"R_AMDGPU_REL32_HI", "@rel32@hi", 4, .is_relative = true, .is_high_half = true},
    [13] = {"R_AMDGPU_RELATIVE64", "", 8},
    [14] = {"R_AMDGPU_REL16", "", 2, .is_relative = true},
};

const gfxd_amdgpu_relocation *gfxd_amdgpu_relocation_of(uint32_t type) {
    return type < GFXD_COUNT(types) && types[type].name ? &types[type] : NULL;
}

/* What would raise a kernel's occupancy or end its spills, in words. */
#include "analysis/capacity.h"
#include "analysis/occupancy.h"
#include "analysis/rules.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { ROUND_BLOCK = 256 };

/* The most that a workgroup may take of each, for that many to fit. */
static demand room_for(const block *b, demand d, uint32_t workgroups) {
    const gfxd_hardware *h = b->hardware;
    const uint32_t waves = divide_up(workgroups * d.waves, b->simds);
    const uint32_t sgprs =
        h->sgpr_file ? (h->sgpr_file / waves - TRAP_HANDLER_SGPRS) / h->sgpr_granule * h->sgpr_granule
                     : UINT32_MAX;
    return (demand){d.waves, least(d.vgprs, b->vgpr_file / waves / b->vgpr_granule * b->vgpr_granule),
                    least(d.sgprs, sgprs),
                    least(d.lds, least(h->most_lds, b->lds / workgroups / h->lds_granule * h->lds_granule))};
}

static bool has_agprs(const gfxd_kernel *kernel) {
    return kernel->value[GFXD_KERNEL_AGPRS] && kernel->value[GFXD_KERNEL_AGPRS] != GFXD_UNKNOWN;
}

static bool is_unified(const gfxd_kernel *kernel) {
    return kernel->footprint.processor->family & GFXD_UNIFIED;
}

typedef struct {
    gfxd_advice advice;
    unsigned parts;
    bool is_plural;
} sentence;

GFXD_PRINTF(2, 3) static void add(sentence *s, const char *format, ...) {
    const size_t size = strlen(s->advice.text);
    va_list args;
    va_start(args, format);
    (void)vsnprintf(s->advice.text + size, sizeof s->advice.text - size, format, args);
    va_end(args);
}

static void add_saving(sentence *s, uint32_t have, uint32_t room, const char *noun, const char *rest) {
    if (have <= room)
        return;
    add(s, "%s%" PRIu32 " fewer %s%s%s", s->parts ? " and " : "", have - room, noun,
        have - room > 1 ? "s" : "", rest);
    s->is_plural = s->parts++ || have - room > 1;
}

static void add_result(sentence *s, uint64_t quarters, bool is_upper_bound) {
    add(s, " give%s %s%g wave%s", s->is_plural ? "" : "s", is_upper_bound ? "at most " : "",
        (double)quarters / (double)GFXD_QUARTERS, quarters == GFXD_QUARTERS ? "" : "s");
}

/* A compiler gives a wave the registers that still let the largest block fit. */
gfxd_advice gfxd_spill_advice(const gfxd_kernel *kernel) {
    enum { NAMEABLE = 256 };
    sentence s = {0};
    add(&s, GFXD_AGAINST_SPILLS);
    block b;
    if (!find_block(kernel, &b))
        return s.advice;
    const uint32_t ceiling =
        kernel->footprint.processor->family & (GFXD_UNIFIED | GFXD_GFX125) ? b.vgpr_file : NAMEABLE;
    const demand used = used_by(kernel, &b, own_block_size(kernel), 0);
    if (!used.waves)
        return s.advice;
    const uint32_t share = b.vgpr_file / divide_up(used.waves, b.simds) / b.vgpr_granule * b.vgpr_granule;
    const uint32_t budget = least(share, ceiling), arch = capped(gfxd_kernel_arch_vgprs(kernel));
    /* Where AGPRs are wanted, it may keep half of the budget for them. */
    const bool has_spent_budget = used.vgprs + b.vgpr_granule > budget ||
                                  (is_unified(kernel) && has_agprs(kernel) && 2 * arch >= budget);
    if (has_spent_budget && budget < ceiling)
        add(&s,
            "; or, for fewer waves, build it for a block size of %" PRIu32
            " or less (%s), which allows %" PRIu32 " registers and not %" PRIu32,
            b.vgpr_file / round_up(ceiling, b.vgpr_granule) * b.simds * b.wave_size,
            kernel->footprint.triton.num_warps      ? "num_warps"
            : kernel->footprint.required_block_size ? "reqd_work_group_size"
                                                    : "__launch_bounds__",
            ceiling, budget);
    else if (has_spent_budget || (is_unified(kernel) && arch >= NAMEABLE))
        add(&s, "; it already has all the VGPRs that a wave can");
    else
        add(&s,
            "; or, for fewer waves, relax any amdgpu_waves_per_eu or amdgpu_num_vgpr that holds it to "
            "%" PRIu32 " registers",
            used.vgprs);
    return s.advice;
}

/* Returns whether the kernel spills. */
static bool add_spill_advice(sentence *s, const gfxd_kernel *kernel) {
    const uint64_t spills = kernel->value[GFXD_KERNEL_VGPR_SPILLS];
    if (!spills || spills == GFXD_UNKNOWN)
        return false;
    add(s, "stop the VGPR spills first: %s", gfxd_spill_advice(kernel).text);
    return true;
}

static void add_vgpr_saving(sentence *s, const gfxd_kernel *kernel, uint32_t have, uint32_t room) {
    if (has_agprs(kernel) && is_unified(kernel)) {
        add_saving(s, have, room, "register", " (VGPRs + AGPRs)");
    } else if (!has_agprs(kernel) || kernel->value[GFXD_KERNEL_AGPRS] <= room || have <= room) {
        add_saving(s, have, room, "VGPR", "");
    } else { /* each kind has a file of its own, and the count is that of the fuller one */
        add(s, "at most %" PRIu32 " VGPRs and %" PRIu32 " AGPRs", room, room);
        s->is_plural = ++s->parts;
    }
}

/* What makes room for one more workgroup. */
static void add_savings(sentence *s, const gfxd_kernel *kernel, const block *b, const gfxd_occupancy *now) {
    const demand used = used_by(kernel, b, now->launch.block_size, now->launch.dynamic_lds),
                 reserved = reserved_by(kernel, used);
    const demand room = room_for(b, reserved, by_all(b, reserved) + 1);
    if (used.vgprs > room.vgprs && add_spill_advice(s, kernel))
        return;
    /* A count that the compiler has raised falls by itself, and one that was written by hand does not. */
    const bool is_set_by_hand = reserved.vgprs > round_up(used.vgprs, b->vgpr_granule) &&
                                !gfxd_starts_vgpr_step(b->vgpr_file, b->vgpr_granule, reserved.vgprs);
    const char *const in_descriptor = " in the descriptor";
    if (is_set_by_hand)
        add_saving(s, reserved.vgprs, room.vgprs, "VGPR", in_descriptor);
    else
        add_vgpr_saving(s, kernel, used.vgprs, room.vgprs);
    add_saving(s, b->hardware->sgpr_file ? used.sgprs : 0, room.sgprs, "SGPR", "");
    add_saving(s, used.lds, room.lds, "byte", " of LDS");
    if (!s->parts) {
        add_saving(s, reserved.vgprs, room.vgprs, "VGPR", in_descriptor);
        add_saving(s, b->hardware->sgpr_file ? reserved.sgprs : 0, room.sgprs, "SGPR", in_descriptor);
    }
    if (s->parts)
        add_result(s, quarters_of(b, room, by_all(b, room)),
                   now->launch.lds_source == GFXD_LDS_OF_UNKNOWN_SIZE || kernel->footprint.has_other_limits);
}

static void add_round_block(sentence *s, const gfxd_kernel *kernel, gfxd_launch asked, uint64_t quarters) {
    asked.block_size = ROUND_BLOCK;
    const gfxd_occupancy other = gfxd_occupancy_of(kernel, asked);
    /* Triton's code is for one block size, though its metadata allows smaller ones. */
    if (other.quarters <= quarters || kernel->footprint.triton.num_warps)
        return;
    add(s, "a block size of %d", ROUND_BLOCK);
    add_result(s, other.quarters, other.is_upper_bound);
}

/* For a block size that is not allowed or does not fit. Returns whether that says all. */
static bool add_refusal(sentence *s, const gfxd_kernel *kernel, gfxd_launch asked,
                        const gfxd_occupancy *now) {
    const uint64_t required = kernel->footprint.required_block_size;
    if (required && now->launch.block_size != required) {
        add(s, "the kernel requires a block size of %" PRIu64, required);
        return true;
    }
    if (!now->largest_block) {
        const bool can_be_fixed =
            now->limiter != GFXD_LIMITED_BY_BLOCK_SIZE && now->limiter != GFXD_LIMITED_BY_SLOTS;
        add(s, "no block fits%s", can_be_fixed ? "; " : "");
        return !can_be_fixed;
    }
    add(s, "a block size of %" PRIu64 " %s; the largest that fits is %" PRIu32, now->launch.block_size,
        now->limiter == GFXD_LIMITED_BY_BLOCK_SIZE ? "is more than the kernel allows" : "does not fit",
        now->largest_block);
    if (required || now->launch.block_source == GFXD_BLOCK_BY_TRITON) {
        add(s, ", for which it must be built again");
        return true;
    }
    asked.block_size = now->largest_block;
    const gfxd_occupancy other = gfxd_occupancy_of(kernel, asked);
    add(s, ", which");
    add_result(s, other.quarters, other.is_upper_bound);
    return true;
}

gfxd_advice gfxd_next_step(const gfxd_kernel *kernel, gfxd_launch asked) {
    const gfxd_occupancy now = gfxd_occupancy_of(kernel, asked);
    sentence s = {0};
    block b;
    /* Whatever the limit, more waves would leave each no more registers than those it spills from. */
    if (now.quarters == GFXD_UNKNOWN || (now.quarters && add_spill_advice(&s, kernel)) ||
        now.limiter == GFXD_LIMITED_BY_NOTHING || !find_block(kernel, &b) ||
        (!now.quarters && add_refusal(&s, kernel, asked, &now)))
        return s.advice;
    if (now.limiter == GFXD_LIMITED_BY_SLOTS)
        add_round_block(&s, kernel, asked, now.quarters);
    else
        add_savings(&s, kernel, &b, &now);
    return s.advice;
}

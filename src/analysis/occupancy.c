#include "analysis/occupancy.h"

#include <inttypes.h>
#include <stdio.h>

enum { BARRIERS_A_UNIT = 16, TRAP_HANDLER_SGPRS = 16, ROUND_BLOCK = 256 };

/* What one workgroup must fit in: a compute unit, or a pair of them. */
typedef struct {
    const gfxd_hardware *hardware;
    uint32_t simds, lds, barriers;
    uint32_t vgpr_file, vgpr_granule;
    uint32_t wave_size;
} block;

/* What one workgroup takes. */
typedef struct {
    uint32_t waves, vgprs, sgprs, lds;
} demand;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Anything past this fits nowhere, and so the arithmetic can be narrow and cannot overflow. */
static uint32_t capped(uint64_t count) {
    return count < 1U << 24 ? (uint32_t)count : 1U << 24;
}

static uint32_t divide_up(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

static uint32_t round_up(uint32_t a, uint32_t granule) {
    return divide_up(a ? a : 1, granule) * granule;
}

static bool find_block(const gfxd_kernel *kernel, block *b) {
    const gfxd_processor *processor = kernel->footprint.processor;
    const gfxd_hardware *h = processor ? gfxd_hardware_of(processor->hardware) : NULL;
    const uint64_t wave_size = kernel->value[GFXD_KERNEL_WAVE_SIZE];
    if (!h || (wave_size != 64 && (wave_size != 32 || h->sgpr_file)) ||
        kernel->value[GFXD_KERNEL_VGPRS] == GFXD_UNKNOWN ||
        kernel->value[GFXD_KERNEL_LDS_BYTES] == GFXD_UNKNOWN ||
        (h->sgpr_file && kernel->value[GFXD_KERNEL_SGPRS] == GFXD_UNKNOWN))
        return false;
    const uint32_t units = h->simds == 2 && !kernel->footprint.is_in_one_unit ? 2 : 1,
                   halves = wave_size == 32 ? 2 : 1;
    *b = (block){h,
                 units * h->simds,
                 units * h->lds,
                 units * BARRIERS_A_UNIT,
                 halves * h->vgpr_file,
                 halves * h->vgpr_granule,
                 (uint32_t)wave_size};
    return true;
}

/* The functions named "by" give the workgroups that one resource has room for. One wave needs no barrier. */
static uint32_t by_slots(const block *b, demand d) {
    const uint32_t slots = b->hardware->most_waves * b->simds;
    return d.waves == 1 ? slots : least(slots / d.waves, b->barriers);
}

static uint32_t by_vgprs(const block *b, demand d) {
    return b->vgpr_file / round_up(d.vgprs, b->vgpr_granule) * b->simds / d.waves;
}

static uint32_t by_sgprs(const block *b, demand d) {
    const gfxd_hardware *h = b->hardware;
    return h->sgpr_file
               ? h->sgpr_file / (round_up(d.sgprs, h->sgpr_granule) + TRAP_HANDLER_SGPRS) * b->simds / d.waves
               : UINT32_MAX;
}

static uint32_t by_lds(const block *b, demand d) {
    if (d.lds > b->hardware->most_lds)
        return 0;
    return d.lds ? b->lds / round_up(d.lds, b->hardware->lds_granule) : UINT32_MAX;
}

static uint32_t by_all(const block *b, demand d) {
    return least(least(by_slots(b, d), by_lds(b, d)), least(by_vgprs(b, d), by_sgprs(b, d)));
}

static uint32_t quarters_of(const block *b, demand d, uint32_t workgroups) {
    return workgroups * d.waves * GFXD_QUARTERS / b->simds;
}

static demand used_by(const gfxd_kernel *kernel, const block *b, uint64_t block_size, uint64_t dynamic_lds) {
    return (demand){divide_up(capped(block_size), b->wave_size), capped(kernel->value[GFXD_KERNEL_VGPRS]),
                    capped(kernel->value[GFXD_KERNEL_SGPRS]),
                    capped(kernel->value[GFXD_KERNEL_LDS_BYTES]) + capped(dynamic_lds)};
}

/* The hardware goes by the descriptor, which may ask for more than the code uses. */
static demand reserved_by(const gfxd_kernel *kernel, demand used) {
    used.vgprs = kernel->footprint.vgprs ? kernel->footprint.vgprs : used.vgprs;
    used.sgprs = kernel->footprint.sgprs ? kernel->footprint.sgprs : used.sgprs;
    return used;
}

/* LLVM goes by steps of its own, which know neither the granule nor the trap handler. */
static uint32_t compiler_waves_by_sgprs(const gfxd_hardware *h, uint32_t sgprs) {
    static const uint8_t earlier[] = {48, 56, 64, 72, 80, 0}, later[] = {80, 88, 100, 0};
    uint32_t waves = 10;
    for (const uint8_t *most = h->sgpr_granule == 8 ? earlier : later; *most && sgprs > *most; most++)
        waves--;
    return h->sgpr_file ? waves : h->most_waves;
}

/* Nor does it round LDS, or keep to whole workgroups. It takes gfx6 to have no more than a workgroup may. */
static uint32_t compiler_waves(const block *b, demand d) {
    const gfxd_hardware *h = b->hardware;
    const uint32_t lds = h->most_lds < h->lds ? h->most_lds : b->lds;
    const uint32_t workgroups = least(by_slots(b, d), d.lds ? lds / d.lds : UINT32_MAX);
    const uint32_t waves =
        least(least(divide_up(workgroups * d.waves, b->simds), h->most_waves),
              least(b->vgpr_file / round_up(d.vgprs, b->vgpr_granule), compiler_waves_by_sgprs(h, d.sgprs)));
    return waves ? waves : 1;
}

/* A compiler raises the descriptor's counts to match a limit that LDS sets, so what is used is asked first.
 */
static gfxd_limiter find_limiter(const block *b, demand used, demand reserved, uint32_t workgroups) {
    if (workgroups == by_slots(b, used))
        return workgroups * used.waves == b->hardware->most_waves * b->simds ? GFXD_LIMITED_BY_NOTHING
                                                                             : GFXD_LIMITED_BY_SLOTS;
    if (by_vgprs(b, used) <= workgroups)
        return GFXD_LIMITED_BY_VGPRS;
    if (by_lds(b, used) == workgroups)
        return GFXD_LIMITED_BY_LDS;
    return by_sgprs(b, used) > workgroups && by_vgprs(b, reserved) == workgroups ? GFXD_LIMITED_BY_VGPRS
                                                                                 : GFXD_LIMITED_BY_SGPRS;
}

gfxd_occupancy gfxd_occupancy_of(const gfxd_kernel *kernel, gfxd_launch launch) {
    const uint64_t required = kernel->footprint.required_block_size,
                   most = kernel->value[GFXD_KERNEL_MAX_WORKGROUP_SIZE];
    const uint64_t own_size = required ? required : most == GFXD_UNKNOWN ? 0 : most;
    gfxd_occupancy o = {GFXD_UNKNOWN, GFXD_UNKNOWN,
                        .block_size = launch.block_size ? launch.block_size : own_size,
                        launch.block_size ? GFXD_BLOCK_AS_ASKED
                        : required        ? GFXD_BLOCK_AS_REQUIRED
                                          : GFXD_BLOCK_AT_MOST};
    block b;
    if (!o.block_size || !find_block(kernel, &b))
        return o;
    if (own_size)
        o.compiler_waves = compiler_waves(&b, used_by(kernel, &b, own_size, 0));
    const demand used = used_by(kernel, &b, o.block_size, launch.dynamic_lds),
                 reserved = reserved_by(kernel, used);
    const bool is_allowed =
        required ? o.block_size == required : o.block_size <= (own_size ? own_size : GFXD_LARGEST_WORKGROUP);
    const uint32_t workgroups = is_allowed ? by_all(&b, reserved) : 0;
    o.quarters = quarters_of(&b, used, workgroups);
    o.limiter = is_allowed ? find_limiter(&b, used, reserved, workgroups) : GFXD_LIMITED_BY_BLOCK_SIZE;
    return o;
}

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

typedef struct {
    gfxd_advice advice;
    size_t size;
    unsigned parts;
    bool is_plural;
} sentence;

static void add_saving(sentence *s, uint32_t have, uint32_t room, const char *noun, const char *rest) {
    if (have <= room)
        return;
    s->is_plural = s->parts++ || have - room > 1;
    s->size += (size_t)snprintf(s->advice.text + s->size, sizeof s->advice.text - s->size,
                                "%s%" PRIu32 " fewer %s%s%s", s->size ? " and " : "", have - room, noun,
                                have - room > 1 ? "s" : "", rest);
}

static gfxd_advice conclude(sentence s, uint64_t quarters) {
    (void)snprintf(s.advice.text + s.size, sizeof s.advice.text - s.size, " give%s %g wave%s",
                   s.is_plural ? "" : "s", (double)quarters / (double)GFXD_QUARTERS,
                   quarters == GFXD_QUARTERS ? "" : "s");
    return s.advice;
}

static gfxd_advice try_round_block(const gfxd_kernel *kernel, gfxd_launch launch, uint64_t quarters) {
    sentence s = {0};
    launch.block_size = ROUND_BLOCK;
    const gfxd_occupancy other = gfxd_occupancy_of(kernel, launch);
    if (other.quarters <= quarters)
        return s.advice;
    s.size = (size_t)snprintf(s.advice.text, sizeof s.advice.text, "a block size of %d", ROUND_BLOCK);
    return conclude(s, other.quarters);
}

gfxd_advice gfxd_next_step(const gfxd_kernel *kernel, gfxd_launch launch) {
    const gfxd_occupancy now = gfxd_occupancy_of(kernel, launch);
    sentence s = {0};
    block b;
    if (now.quarters == GFXD_UNKNOWN || now.limiter == GFXD_LIMITED_BY_NOTHING ||
        now.limiter == GFXD_LIMITED_BY_BLOCK_SIZE || !find_block(kernel, &b))
        return s.advice;
    if (now.limiter == GFXD_LIMITED_BY_SLOTS)
        return try_round_block(kernel, launch, now.quarters);
    const demand used = used_by(kernel, &b, now.block_size, launch.dynamic_lds),
                 reserved = reserved_by(kernel, used);
    const demand room = room_for(&b, reserved, by_all(&b, reserved) + 1);
    add_saving(&s, used.vgprs, room.vgprs, "VGPR", "");
    add_saving(&s, b.hardware->sgpr_file ? used.sgprs : 0, room.sgprs, "SGPR", "");
    add_saving(&s, used.lds, room.lds, "byte", " of LDS");
    if (!s.parts) {
        add_saving(&s, reserved.vgprs, room.vgprs, "VGPR", " in the descriptor");
        add_saving(&s, b.hardware->sgpr_file ? reserved.sgprs : 0, room.sgprs, "SGPR", " in the descriptor");
    }
    return conclude(s, quarters_of(&b, room, by_all(&b, room)));
}

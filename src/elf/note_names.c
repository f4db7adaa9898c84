#include "elf/note_names.h"

#include "base/text.h"

static const gfxd_host_note gnu[] = {
    {1, "NT_GNU_ABI_TAG (ABI version tag)", GFXD_HOST_NOTE_ABI_TAG},
    {2, "NT_GNU_HWCAP (DSO-supplied software HWCAP info)"},
    {3, "NT_GNU_BUILD_ID (unique build ID bitstring)", GFXD_HOST_NOTE_HEX, "Build ID"},
    {4, "NT_GNU_GOLD_VERSION (gold version)", GFXD_HOST_NOTE_TEXT, "Version"},
    {5, "NT_GNU_PROPERTY_TYPE_0 (property note)", GFXD_HOST_NOTE_PROPERTIES},
};

static const gfxd_host_note openmp[] = {
    {1, "NT_LLVM_OPENMP_OFFLOAD_VERSION (image format version)", GFXD_HOST_NOTE_TEXT, "Version"},
    {2, "NT_LLVM_OPENMP_OFFLOAD_PRODUCER (producing toolchain)", GFXD_HOST_NOTE_TEXT, "Producer"},
    {3, "NT_LLVM_OPENMP_OFFLOAD_PRODUCER_VERSION (producing toolchain version)", GFXD_HOST_NOTE_TEXT,
     "Producer version"},
};

static const gfxd_host_note freebsd[] = {
    {1, "NT_FREEBSD_ABI_TAG (ABI version tag)", GFXD_HOST_NOTE_NUMBER, "ABI tag"},
    {2, "NT_FREEBSD_NOINIT_TAG (no .init tag)"},
    {3, "NT_FREEBSD_ARCH_TAG (architecture tag)", GFXD_HOST_NOTE_TEXT, "Arch tag"},
    {4, "NT_FREEBSD_FEATURE_CTL (FreeBSD feature control)", GFXD_HOST_NOTE_FREEBSD_FEATURES},
};

static const gfxd_host_note android[] = {
    {1, "NT_ANDROID_TYPE_IDENT"},
    {3, "NT_ANDROID_TYPE_KUSER"},
    {4, "NT_ANDROID_TYPE_MEMTAG (Android memory tagging information)", GFXD_HOST_NOTE_MEMORY_TAGGING},
};

/* The last two tables are for any other owner. */
static const gfxd_host_note of_programs[] = {
    {1, "NT_VERSION (version)"},
    {2, "NT_ARCH (architecture)"},
    {0x100, "OPEN"},
    {0x101, "func"},
};

static const gfxd_host_note of_core_dumps[] = {
    {1, "NT_PRSTATUS (prstatus structure)"},
    {2, "NT_FPREGSET (floating point registers)"},
    {3, "NT_PRPSINFO (prpsinfo structure)"},
    {4, "NT_TASKSTRUCT (task structure)"},
    {6, "NT_AUXV (auxiliary vector)"},
    {10, "NT_PSTATUS (pstatus structure)"},
    {12, "NT_FPREGS (floating point registers)"},
    {13, "NT_PSINFO (psinfo structure)"},
    {16, "NT_LWPSTATUS (lwpstatus_t structure)"},
    {17, "NT_LWPSINFO (lwpsinfo_t structure)"},
    {18, "NT_WIN32PSTATUS (win32_pstatus structure)"},
    {0x100, "NT_PPC_VMX (ppc Altivec registers)"},
    {0x102, "NT_PPC_VSX (ppc VSX registers)"},
    {0x103, "NT_PPC_TAR (ppc TAR register)"},
    {0x104, "NT_PPC_PPR (ppc PPR register)"},
    {0x105, "NT_PPC_DSCR (ppc DSCR register)"},
    {0x106, "NT_PPC_EBB (ppc EBB registers)"},
    {0x107, "NT_PPC_PMU (ppc PMU registers)"},
    {0x108, "NT_PPC_TM_CGPR (ppc checkpointed GPR registers)"},
    {0x109, "NT_PPC_TM_CFPR (ppc checkpointed floating point registers)"},
    {0x10a, "NT_PPC_TM_CVMX (ppc checkpointed Altivec registers)"},
    {0x10b, "NT_PPC_TM_CVSX (ppc checkpointed VSX registers)"},
    {0x10c, "NT_PPC_TM_SPR (ppc TM special purpose registers)"},
    {0x10d, "NT_PPC_TM_CTAR (ppc checkpointed TAR register)"},
    {0x10e, "NT_PPC_TM_CPPR (ppc checkpointed PPR register)"},
    {0x10f, "NT_PPC_TM_CDSCR (ppc checkpointed DSCR register)"},
    {0x200, "NT_386_TLS (x86 TLS information)"},
    {0x201, "NT_386_IOPERM (x86 I/O permissions)"},
    {0x202, "NT_X86_XSTATE (x86 XSAVE extended state)"},
    {0x300, "NT_S390_HIGH_GPRS (s390 upper register halves)"},
    {0x301, "NT_S390_TIMER (s390 timer register)"},
    {0x302, "NT_S390_TODCMP (s390 TOD comparator register)"},
    {0x303, "NT_S390_TODPREG (s390 TOD programmable register)"},
    {0x304, "NT_S390_CTRS (s390 control registers)"},
    {0x305, "NT_S390_PREFIX (s390 prefix register)"},
    {0x306, "NT_S390_LAST_BREAK (s390 last breaking event address)"},
    {0x307, "NT_S390_SYSTEM_CALL (s390 system call restart data)"},
    {0x308, "NT_S390_TDB (s390 transaction diagnostic block)"},
    {0x309, "NT_S390_VXRS_LOW (s390 vector registers 0-15 upper half)"},
    {0x30a, "NT_S390_VXRS_HIGH (s390 vector registers 16-31)"},
    {0x30b, "NT_S390_GS_CB (s390 guarded-storage registers)"},
    {0x30c, "NT_S390_GS_BC (s390 guarded-storage broadcast control)"},
    {0x400, "NT_ARM_VFP (arm VFP registers)"},
    {0x401, "NT_ARM_TLS (AArch TLS registers)"},
    {0x402, "NT_ARM_HW_BREAK (AArch hardware breakpoint registers)"},
    {0x403, "NT_ARM_HW_WATCH (AArch hardware watchpoint registers)"},
    {0x405, "NT_ARM_SVE (AArch64 SVE registers)"},
    {0x406, "NT_ARM_PAC_MASK (AArch64 Pointer Authentication code masks)"},
    {0x409, "NT_ARM_TAGGED_ADDR_CTRL (AArch64 Tagged Address Control)"},
    {0x40b, "NT_ARM_SSVE (AArch64 Streaming SVE registers)"},
    {0x40c, "NT_ARM_ZA (AArch64 SME ZA registers)"},
    {0x40d, "NT_ARM_ZT (AArch64 SME ZT registers)"},
    {0x40e, "NT_ARM_FPMR (AArch64 Floating Point Mode Register)"},
    {0x410, "NT_ARM_GCS (AArch64 Guarded Control Stack state)"},
    {0x46e62b7f, "NT_PRXFPREG (user_xfpregs structure)"},
    {0x53494749, "NT_SIGINFO (siginfo_t data)"},
    {GFXD_NT_FILE, "NT_FILE (mapped files)"},
};

static const gfxd_host_note *find(const gfxd_host_note *rows, size_t count, uint32_t type) {
    for (const gfxd_host_note *row = rows; row < rows + count; row++)
        if (row->type == type)
            return row;
    return NULL;
}

const gfxd_host_note *gfxd_host_note_of(const gfxd_elf_header *header, gfxd_text owner, uint32_t type) {
    if (gfxd_text_is(owner, "GNU"))
        return find(gnu, GFXD_COUNT(gnu), type);
    if (gfxd_text_is(owner, "LLVMOMPOFFLOAD"))
        return find(openmp, GFXD_COUNT(openmp), type);
    if (gfxd_text_is(owner, "Android"))
        return find(android, GFXD_COUNT(android), type);
    if (header->type == GFXD_ET_CORE)
        return find(of_core_dumps, GFXD_COUNT(of_core_dumps), type);
    if (gfxd_text_is(owner, "FreeBSD"))
        return find(freebsd, GFXD_COUNT(freebsd), type);
    return find(of_programs, GFXD_COUNT(of_programs), type);
}

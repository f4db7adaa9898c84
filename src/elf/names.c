#include "elf/names.h"

enum { ANY = 0 };

/* The first row that fits wins. A name is no pointer, so that starting the program touches no row. */
typedef struct {
    uint32_t number;
    char name[42];
    uint16_t machine; /* the only one on which the number means this, or ANY */
} row;

static const row file_types[] = {
    {0, "NONE (none)"},
    {GFXD_ET_REL, "REL (Relocatable file)"},
    {GFXD_ET_EXEC, "EXEC (Executable file)"},
    {GFXD_ET_DYN, "DYN (Shared object file)"},
    {GFXD_ET_CORE, "CORE (Core file)"},
};

/* GPUs, and what Linux distributions are built for. */
static const row machines[] = {
    {GFXD_EM_AMDGPU, "EM_AMDGPU"},
    {190, "NVIDIA CUDA architecture"},
    {205, "Intel Graphics Technology"},
    {GFXD_EM_X86_64, "Advanced Micro Devices X86-64"},
    {GFXD_EM_386, "Intel 80386"},
    {GFXD_EM_AARCH64, "AArch64"},
    {GFXD_EM_ARM, "ARM"},
    {GFXD_EM_RISCV, "RISC-V"},
    {GFXD_EM_PPC64, "PowerPC64"},
    {GFXD_EM_PPC, "PowerPC"},
    {GFXD_EM_S390, "IBM S/390"},
    {GFXD_EM_LOONGARCH, "LoongArch"},
    {GFXD_EM_MIPS, "MIPS R3000"},
    {2, "Sparc"},
    {18, "Sparc v8+"},
    {43, "Sparc v9"},
    {4, "MC68000"},
    {15, "HPPA"},
    {42, "Hitachi SH"},
    {50, "Intel IA-64"},
    {94, "Tensilica Xtensa Processor"},
    {164, "Qualcomm Hexagon"},
    {247, "EM_BPF"},
    {0, "None"},
};

static const row osabis[] = {
    {GFXD_OSABI_HSA, "AMDGPU - HSA", GFXD_EM_AMDGPU},
    {GFXD_OSABI_PAL, "AMDGPU - PAL", GFXD_EM_AMDGPU},
    {GFXD_OSABI_MESA, "AMDGPU - MESA3D", GFXD_EM_AMDGPU},
    {65, "ARM FDPIC", GFXD_EM_ARM},
    {97, "ARM", GFXD_EM_ARM},
    {0, "UNIX - System V"},
    {1, "UNIX - HP-UX"},
    {2, "UNIX - NetBSD"},
    {3, "UNIX - GNU"},
    {4, "GNU/Hurd"},
    {GFXD_OSABI_SOLARIS, "UNIX - Solaris"},
    {7, "UNIX - AIX"},
    {8, "UNIX - IRIX"},
    {9, "UNIX - FreeBSD"},
    {10, "UNIX - TRU64"},
    {11, "Novell - Modesto"},
    {12, "UNIX - OpenBSD"},
    {13, "VMS - OpenVMS"},
    {14, "HP - Non-Stop Kernel"},
    {15, "AROS"},
    {16, "FenixOS"},
    {17, "CloudABI"},
    {41, "NVIDIA - CUDA"},
    {51, "NVIDIA - CUDA"},
    {255, "Standalone App"},
};

static const row section_types[] = {
    {GFXD_SHT_NULL, "NULL"},
    {GFXD_SHT_PROGBITS, "PROGBITS"},
    {GFXD_SHT_SYMTAB, "SYMTAB"},
    {GFXD_SHT_STRTAB, "STRTAB"},
    {GFXD_SHT_RELA, "RELA"},
    {5, "HASH"},
    {GFXD_SHT_DYNAMIC, "DYNAMIC"},
    {GFXD_SHT_NOTE, "NOTE"},
    {GFXD_SHT_NOBITS, "NOBITS"},
    {GFXD_SHT_REL, "REL"},
    {GFXD_SHT_SHLIB, "SHLIB"},
    {GFXD_SHT_DYNSYM, "DYNSYM"},
    {GFXD_SHT_INIT_ARRAY, "INIT_ARRAY"},
    {GFXD_SHT_FINI_ARRAY, "FINI_ARRAY"},
    {16, "PREINIT_ARRAY"},
    {GFXD_SHT_GROUP, "GROUP"},
    {GFXD_SHT_SYMTAB_SHNDX, "SYMTAB SECTION INDICES"},
    {GFXD_SHT_RELR, "RELR"},
    {GFXD_SHT_CREL, "CREL"},
    {GFXD_SHT_ANDROID_REL, "ANDROID_REL"},
    {GFXD_SHT_ANDROID_RELA, "ANDROID_RELA"},
    {GFXD_SHT_ANDROID_RELR, "ANDROID_RELR"},
    {0x6fff4c00, "LLVM_ODRTAB"},
    {0x6fff4c01, "LLVM_LINKER_OPTIONS"},
    {0x6fff4c03, "LLVM_ADDRSIG"},
    {0x6fff4c04, "LLVM_DEPENDENT_LIBRARIES"},
    {0x6fff4c05, "LLVM_SYMPART"},
    {0x6fff4c06, "LLVM_PART_EHDR"},
    {0x6fff4c07, "LLVM_PART_PHDR"},
    {0x6fff4c09, "LLVM_CALL_GRAPH_PROFILE"},
    {0x6fff4c0a, "LLVM_BB_ADDR_MAP"},
    {0x6fff4c0b, "LLVM_OFFLOADING"},
    {0x6fff4c0c, "LLVM_LTO"},
    {0x6fff4c0d, "LLVM_JT_SIZES"},
    {0x6fff4c0e, "LLVM_CFI_JUMP_TABLE"},
    {0x6fff4c0f, "LLVM_CALL_GRAPH"},
    {0x6ffffff4, "SFRAME"},
    {0x6ffffff5, "ATTRIBUTES"},
    {0x6ffffff6, "GNU_HASH"},
    {GFXD_SHT_VERDEF, "VERDEF"},
    {GFXD_SHT_VERNEED, "VERNEED"},
    {GFXD_SHT_VERSYM, "VERSYM"},
    {0x70000001, "X86_64_UNWIND", GFXD_EM_X86_64},
    {0x70000001, "ARM_EXIDX", GFXD_EM_ARM},
    {0x70000002, "ARM_PREEMPTMAP", GFXD_EM_ARM},
    {0x70000003, "ARM_ATTRIBUTES", GFXD_EM_ARM},
    {0x70000004, "ARM_DEBUGOVERLAY", GFXD_EM_ARM},
    {0x70000005, "ARM_OVERLAYSECTION", GFXD_EM_ARM},
    {GFXD_SHT_AARCH64_AUTH_RELR, "AARCH64_AUTH_RELR", GFXD_EM_AARCH64},
    {0x70000007, "AARCH64_MEMTAG_GLOBALS_STATIC", GFXD_EM_AARCH64},
    {0x70000008, "AARCH64_MEMTAG_GLOBALS_DYNAMIC", GFXD_EM_AARCH64},
    {0x70000003, "RISCV_ATTRIBUTES", GFXD_EM_RISCV},
};

static const row segment_types[] = {
    {0, "NULL"},
    {GFXD_PT_LOAD, "LOAD"},
    {GFXD_PT_DYNAMIC, "DYNAMIC"},
    {GFXD_PT_INTERP, "INTERP"},
    {GFXD_PT_NOTE, "NOTE"},
    {5, "SHLIB"},
    {GFXD_PT_PHDR, "PHDR"},
    {GFXD_PT_TLS, "TLS"},
    {0x6464e550, "SUNW_UNWIND"},
    {0x6474e550, "GNU_EH_FRAME"},
    {0x6474e551, "GNU_STACK"},
    {GFXD_PT_GNU_RELRO, "GNU_RELRO"},
    {0x6474e553, "GNU_PROPERTY"},
    {0x6474e554, "GNU_SFRAME"},
    {0x65a3dbe5, "OPENBSD_MUTABLE"},
    {0x65a3dbe6, "OPENBSD_RANDOMIZE"},
    {0x65a3dbe7, "OPENBSD_WXNEEDED"},
    {0x65a3dbe8, "OPENBSD_NOBTCFI"},
    {0x65a3dbe9, "OPENBSD_SYSCALLS"},
    {0x65a41be6, "OPENBSD_BOOTDATA"},
    {0x70000001, "EXIDX", GFXD_EM_ARM},
    {0x70000003, "ATTRIBUTES", GFXD_EM_RISCV},
};

static const row symbol_types[] = {
    {GFXD_STT_NOTYPE, "NOTYPE"},
    {GFXD_STT_OBJECT, "OBJECT"},
    {GFXD_STT_FUNC, "FUNC"},
    {GFXD_STT_SECTION, "SECTION"},
    {GFXD_STT_FILE, "FILE"},
    {GFXD_STT_COMMON, "COMMON"},
    {6, "TLS"},
    {GFXD_STT_AMDGPU_HSA_KERNEL, "AMDGPU_HSA_KERNEL", GFXD_EM_AMDGPU},
    {GFXD_STT_GNU_IFUNC, "IFUNC"},
};

static const row symbol_bindings[] = {
    {GFXD_STB_LOCAL, "LOCAL"},
    {GFXD_STB_GLOBAL, "GLOBAL"},
    {GFXD_STB_WEAK, "WEAK"},
    {GFXD_STB_GNU_UNIQUE, "UNIQUE"},
};

static const char *find(const row *rows, size_t count, uint16_t machine, uint32_t number) {
    for (const row *r = rows; r < rows + count; r++)
        if (r->number == number && (r->machine == ANY || r->machine == machine))
            return r->name;
    return NULL;
}

const char *gfxd_file_type_name(uint16_t type) {
    return find(file_types, GFXD_COUNT(file_types), ANY, type);
}

const char *gfxd_machine_name(uint16_t machine) {
    return find(machines, GFXD_COUNT(machines), ANY, machine);
}

const char *gfxd_osabi_name(uint16_t machine, uint8_t osabi) {
    return find(osabis, GFXD_COUNT(osabis), machine, osabi);
}

const char *gfxd_section_type_name(uint16_t machine, uint32_t type) {
    return find(section_types, GFXD_COUNT(section_types), machine, type);
}

const char *gfxd_segment_type_name(uint16_t machine, uint32_t type) {
    return find(segment_types, GFXD_COUNT(segment_types), machine, type);
}

const char *gfxd_symbol_type_name(uint16_t machine, uint8_t type) {
    return find(symbol_types, GFXD_COUNT(symbol_types), machine, type);
}

const char *gfxd_symbol_binding_name(uint8_t binding) {
    return find(symbol_bindings, GFXD_COUNT(symbol_bindings), ANY, binding);
}

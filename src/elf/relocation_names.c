#include "elf/relocation_names.h"

#include "base/number.h"
#include "base/text.h"
#include "elf/amdgpu_relocations.h"

#include <stdlib.h>

/* The name is without its machine's prefix. It is no pointer, so that starting the program touches no row. */
typedef struct {
    uint16_t type;
    char name[38];
} row;

/* Each table is in order of type, for the search. */
/* clang-format off */
static const row x86_64[] = {
    {0, "NONE"}, {1, "64"}, {2, "PC32"}, {3, "GOT32"}, {4, "PLT32"}, {5, "COPY"}, {6, "GLOB_DAT"},
    {7, "JUMP_SLOT"}, {8, "RELATIVE"}, {9, "GOTPCREL"}, {10, "32"}, {11, "32S"}, {12, "16"}, {13, "PC16"},
    {14, "8"}, {15, "PC8"}, {16, "DTPMOD64"}, {17, "DTPOFF64"}, {18, "TPOFF64"}, {19, "TLSGD"}, {20, "TLSLD"},
    {21, "DTPOFF32"}, {22, "GOTTPOFF"}, {23, "TPOFF32"}, {24, "PC64"}, {25, "GOTOFF64"}, {26, "GOTPC32"},
    {27, "GOT64"}, {28, "GOTPCREL64"}, {29, "GOTPC64"}, {30, "GOTPLT64"}, {31, "PLTOFF64"}, {32, "SIZE32"},
    {33, "SIZE64"}, {34, "GOTPC32_TLSDESC"}, {35, "TLSDESC_CALL"}, {36, "TLSDESC"}, {37, "IRELATIVE"},
    {41, "GOTPCRELX"}, {42, "REX_GOTPCRELX"}, {43, "CODE_4_GOTPCRELX"}, {44, "CODE_4_GOTTPOFF"},
    {45, "CODE_4_GOTPC32_TLSDESC"}, {50, "CODE_6_GOTTPOFF"},
};

static const row x86[] = {
    {0, "NONE"}, {1, "32"}, {2, "PC32"}, {3, "GOT32"}, {4, "PLT32"}, {5, "COPY"}, {6, "GLOB_DAT"},
    {7, "JUMP_SLOT"}, {8, "RELATIVE"}, {9, "GOTOFF"}, {10, "GOTPC"}, {11, "32PLT"}, {14, "TLS_TPOFF"},
    {15, "TLS_IE"}, {16, "TLS_GOTIE"}, {17, "TLS_LE"}, {18, "TLS_GD"}, {19, "TLS_LDM"}, {20, "16"},
    {21, "PC16"}, {22, "8"}, {23, "PC8"}, {24, "TLS_GD_32"}, {25, "TLS_GD_PUSH"}, {26, "TLS_GD_CALL"},
    {27, "TLS_GD_POP"}, {28, "TLS_LDM_32"}, {29, "TLS_LDM_PUSH"}, {30, "TLS_LDM_CALL"}, {31, "TLS_LDM_POP"},
    {32, "TLS_LDO_32"}, {33, "TLS_IE_32"}, {34, "TLS_LE_32"}, {35, "TLS_DTPMOD32"}, {36, "TLS_DTPOFF32"},
    {37, "TLS_TPOFF32"}, {39, "TLS_GOTDESC"}, {40, "TLS_DESC_CALL"}, {41, "TLS_DESC"}, {42, "IRELATIVE"},
    {43, "GOT32X"},
};

static const row aarch64[] = {
    {0, "NONE"}, {1, "P32_ABS32"}, {2, "P32_ABS16"}, {3, "P32_PREL32"}, {4, "P32_PREL16"},
    {5, "P32_MOVW_UABS_G0"}, {6, "P32_MOVW_UABS_G0_NC"}, {7, "P32_MOVW_UABS_G1"}, {8, "P32_MOVW_SABS_G0"},
    {9, "P32_LD_PREL_LO19"}, {10, "P32_ADR_PREL_LO21"}, {11, "P32_ADR_PREL_PG_HI21"},
    {12, "P32_ADD_ABS_LO12_NC"}, {13, "P32_LDST8_ABS_LO12_NC"}, {14, "P32_LDST16_ABS_LO12_NC"},
    {15, "P32_LDST32_ABS_LO12_NC"}, {16, "P32_LDST64_ABS_LO12_NC"}, {17, "P32_LDST128_ABS_LO12_NC"},
    {18, "P32_TSTBR14"}, {19, "P32_CONDBR19"}, {20, "P32_JUMP26"}, {21, "P32_CALL26"},
    {22, "P32_MOVW_PREL_G0"}, {23, "P32_MOVW_PREL_G0_NC"}, {24, "P32_MOVW_PREL_G1"},
    {25, "P32_GOT_LD_PREL19"}, {26, "P32_ADR_GOT_PAGE"}, {27, "P32_LD32_GOT_LO12_NC"},
    {28, "P32_LD32_GOTPAGE_LO14"}, {29, "P32_PLT32"}, {80, "P32_TLSGD_ADR_PREL21"},
    {81, "P32_TLSGD_ADR_PAGE21"}, {82, "P32_TLSGD_ADD_LO12_NC"}, {83, "P32_TLSLD_ADR_PREL21"},
    {84, "P32_TLSLD_ADR_PAGE21"}, {85, "P32_TLSLD_ADD_LO12_NC"}, {86, "P32_TLSLD_LD_PREL19"},
    {87, "P32_TLSLD_MOVW_DTPREL_G1"}, {88, "P32_TLSLD_MOVW_DTPREL_G0"}, {89, "P32_TLSLD_MOVW_DTPREL_G0_NC"},
    {90, "P32_TLSLD_ADD_DTPREL_HI12"}, {91, "P32_TLSLD_ADD_DTPREL_LO12"},
    {92, "P32_TLSLD_ADD_DTPREL_LO12_NC"}, {93, "P32_TLSLD_LDST8_DTPREL_LO12"},
    {94, "P32_TLSLD_LDST8_DTPREL_LO12_NC"}, {95, "P32_TLSLD_LDST16_DTPREL_LO12"},
    {96, "P32_TLSLD_LDST16_DTPREL_LO12_NC"}, {97, "P32_TLSLD_LDST32_DTPREL_LO12"},
    {98, "P32_TLSLD_LDST32_DTPREL_LO12_NC"}, {99, "P32_TLSLD_LDST64_DTPREL_LO12"},
    {100, "P32_TLSLD_LDST64_DTPREL_LO12_NC"}, {101, "P32_TLSLD_LDST128_DTPREL_LO12"},
    {102, "P32_TLSLD_LDST128_DTPREL_LO12_NC"}, {103, "P32_TLSIE_ADR_GOTTPREL_PAGE21"},
    {104, "P32_TLSIE_LD32_GOTTPREL_LO12_NC"}, {105, "P32_TLSIE_LD_GOTTPREL_PREL19"},
    {106, "P32_TLSLE_MOVW_TPREL_G1"}, {107, "P32_TLSLE_MOVW_TPREL_G0"}, {108, "P32_TLSLE_MOVW_TPREL_G0_NC"},
    {109, "P32_TLSLE_ADD_TPREL_HI12"}, {110, "P32_TLSLE_ADD_TPREL_LO12"},
    {111, "P32_TLSLE_ADD_TPREL_LO12_NC"}, {112, "P32_TLSLE_LDST8_TPREL_LO12"},
    {113, "P32_TLSLE_LDST8_TPREL_LO12_NC"}, {114, "P32_TLSLE_LDST16_TPREL_LO12"},
    {115, "P32_TLSLE_LDST16_TPREL_LO12_NC"}, {116, "P32_TLSLE_LDST32_TPREL_LO12"},
    {117, "P32_TLSLE_LDST32_TPREL_LO12_NC"}, {118, "P32_TLSLE_LDST64_TPREL_LO12"},
    {119, "P32_TLSLE_LDST64_TPREL_LO12_NC"}, {120, "P32_TLSLE_LDST128_TPREL_LO12"},
    {121, "P32_TLSLE_LDST128_TPREL_LO12_NC"}, {122, "P32_TLSDESC_LD_PREL19"}, {123, "P32_TLSDESC_ADR_PREL21"},
    {124, "P32_TLSDESC_ADR_PAGE21"}, {125, "P32_TLSDESC_LD32_LO12"}, {126, "P32_TLSDESC_ADD_LO12"},
    {127, "P32_TLSDESC_CALL"}, {180, "P32_COPY"}, {181, "P32_GLOB_DAT"}, {182, "P32_JUMP_SLOT"},
    {183, "P32_RELATIVE"}, {184, "P32_TLS_DTPREL"}, {185, "P32_TLS_DTPMOD"}, {186, "P32_TLS_TPREL"},
    {187, "P32_TLSDESC"}, {188, "P32_IRELATIVE"}, {257, "ABS64"}, {258, "ABS32"}, {259, "ABS16"},
    {260, "PREL64"}, {261, "PREL32"}, {262, "PREL16"}, {263, "MOVW_UABS_G0"}, {264, "MOVW_UABS_G0_NC"},
    {265, "MOVW_UABS_G1"}, {266, "MOVW_UABS_G1_NC"}, {267, "MOVW_UABS_G2"}, {268, "MOVW_UABS_G2_NC"},
    {269, "MOVW_UABS_G3"}, {270, "MOVW_SABS_G0"}, {271, "MOVW_SABS_G1"}, {272, "MOVW_SABS_G2"},
    {273, "LD_PREL_LO19"}, {274, "ADR_PREL_LO21"}, {275, "ADR_PREL_PG_HI21"}, {276, "ADR_PREL_PG_HI21_NC"},
    {277, "ADD_ABS_LO12_NC"}, {278, "LDST8_ABS_LO12_NC"}, {279, "TSTBR14"}, {280, "CONDBR19"},
    {282, "JUMP26"}, {283, "CALL26"}, {284, "LDST16_ABS_LO12_NC"}, {285, "LDST32_ABS_LO12_NC"},
    {286, "LDST64_ABS_LO12_NC"}, {287, "MOVW_PREL_G0"}, {288, "MOVW_PREL_G0_NC"}, {289, "MOVW_PREL_G1"},
    {290, "MOVW_PREL_G1_NC"}, {291, "MOVW_PREL_G2"}, {292, "MOVW_PREL_G2_NC"}, {293, "MOVW_PREL_G3"},
    {299, "LDST128_ABS_LO12_NC"}, {300, "MOVW_GOTOFF_G0"}, {301, "MOVW_GOTOFF_G0_NC"},
    {302, "MOVW_GOTOFF_G1"}, {303, "MOVW_GOTOFF_G1_NC"}, {304, "MOVW_GOTOFF_G2"}, {305, "MOVW_GOTOFF_G2_NC"},
    {306, "MOVW_GOTOFF_G3"}, {307, "GOTREL64"}, {308, "GOTREL32"}, {309, "GOT_LD_PREL19"},
    {310, "LD64_GOTOFF_LO15"}, {311, "ADR_GOT_PAGE"}, {312, "LD64_GOT_LO12_NC"}, {313, "LD64_GOTPAGE_LO15"},
    {314, "PLT32"}, {315, "GOTPCREL32"}, {316, "PATCHINST"}, {317, "FUNCINIT64"}, {512, "TLSGD_ADR_PREL21"},
    {513, "TLSGD_ADR_PAGE21"}, {514, "TLSGD_ADD_LO12_NC"}, {515, "TLSGD_MOVW_G1"}, {516, "TLSGD_MOVW_G0_NC"},
    {517, "TLSLD_ADR_PREL21"}, {518, "TLSLD_ADR_PAGE21"}, {519, "TLSLD_ADD_LO12_NC"}, {520, "TLSLD_MOVW_G1"},
    {521, "TLSLD_MOVW_G0_NC"}, {522, "TLSLD_LD_PREL19"}, {523, "TLSLD_MOVW_DTPREL_G2"},
    {524, "TLSLD_MOVW_DTPREL_G1"}, {525, "TLSLD_MOVW_DTPREL_G1_NC"}, {526, "TLSLD_MOVW_DTPREL_G0"},
    {527, "TLSLD_MOVW_DTPREL_G0_NC"}, {528, "TLSLD_ADD_DTPREL_HI12"}, {529, "TLSLD_ADD_DTPREL_LO12"},
    {530, "TLSLD_ADD_DTPREL_LO12_NC"}, {531, "TLSLD_LDST8_DTPREL_LO12"}, {532, "TLSLD_LDST8_DTPREL_LO12_NC"},
    {533, "TLSLD_LDST16_DTPREL_LO12"}, {534, "TLSLD_LDST16_DTPREL_LO12_NC"},
    {535, "TLSLD_LDST32_DTPREL_LO12"}, {536, "TLSLD_LDST32_DTPREL_LO12_NC"},
    {537, "TLSLD_LDST64_DTPREL_LO12"}, {538, "TLSLD_LDST64_DTPREL_LO12_NC"}, {539, "TLSIE_MOVW_GOTTPREL_G1"},
    {540, "TLSIE_MOVW_GOTTPREL_G0_NC"}, {541, "TLSIE_ADR_GOTTPREL_PAGE21"},
    {542, "TLSIE_LD64_GOTTPREL_LO12_NC"}, {543, "TLSIE_LD_GOTTPREL_PREL19"}, {544, "TLSLE_MOVW_TPREL_G2"},
    {545, "TLSLE_MOVW_TPREL_G1"}, {546, "TLSLE_MOVW_TPREL_G1_NC"}, {547, "TLSLE_MOVW_TPREL_G0"},
    {548, "TLSLE_MOVW_TPREL_G0_NC"}, {549, "TLSLE_ADD_TPREL_HI12"}, {550, "TLSLE_ADD_TPREL_LO12"},
    {551, "TLSLE_ADD_TPREL_LO12_NC"}, {552, "TLSLE_LDST8_TPREL_LO12"}, {553, "TLSLE_LDST8_TPREL_LO12_NC"},
    {554, "TLSLE_LDST16_TPREL_LO12"}, {555, "TLSLE_LDST16_TPREL_LO12_NC"}, {556, "TLSLE_LDST32_TPREL_LO12"},
    {557, "TLSLE_LDST32_TPREL_LO12_NC"}, {558, "TLSLE_LDST64_TPREL_LO12"},
    {559, "TLSLE_LDST64_TPREL_LO12_NC"}, {560, "TLSDESC_LD_PREL19"}, {561, "TLSDESC_ADR_PREL21"},
    {562, "TLSDESC_ADR_PAGE21"}, {563, "TLSDESC_LD64_LO12"}, {564, "TLSDESC_ADD_LO12"},
    {565, "TLSDESC_OFF_G1"}, {566, "TLSDESC_OFF_G0_NC"}, {567, "TLSDESC_LDR"}, {568, "TLSDESC_ADD"},
    {569, "TLSDESC_CALL"}, {570, "TLSLE_LDST128_TPREL_LO12"}, {571, "TLSLE_LDST128_TPREL_LO12_NC"},
    {572, "TLSLD_LDST128_DTPREL_LO12"}, {573, "TLSLD_LDST128_DTPREL_LO12_NC"}, {580, "AUTH_ABS64"},
    {581, "AUTH_MOVW_GOTOFF_G0"}, {582, "AUTH_MOVW_GOTOFF_G0_NC"}, {583, "AUTH_MOVW_GOTOFF_G1"},
    {584, "AUTH_MOVW_GOTOFF_G1_NC"}, {585, "AUTH_MOVW_GOTOFF_G2"}, {586, "AUTH_MOVW_GOTOFF_G2_NC"},
    {587, "AUTH_MOVW_GOTOFF_G3"}, {588, "AUTH_GOT_LD_PREL19"}, {589, "AUTH_LD64_GOTOFF_LO15"},
    {590, "AUTH_ADR_GOT_PAGE"}, {591, "AUTH_LD64_GOT_LO12_NC"}, {592, "AUTH_LD64_GOTPAGE_LO15"},
    {593, "AUTH_GOT_ADD_LO12_NC"}, {594, "AUTH_GOT_ADR_PREL_LO21"}, {595, "AUTH_TLSDESC_ADR_PAGE21"},
    {596, "AUTH_TLSDESC_LD64_LO12"}, {597, "AUTH_TLSDESC_ADD_LO12"}, {1024, "COPY"}, {1025, "GLOB_DAT"},
    {1026, "JUMP_SLOT"}, {1027, "RELATIVE"}, {1028, "TLS_DTPMOD64"}, {1029, "TLS_DTPREL64"},
    {1030, "TLS_TPREL64"}, {1031, "TLSDESC"}, {1032, "IRELATIVE"}, {1041, "AUTH_RELATIVE"},
    {1042, "AUTH_GLOB_DAT"}, {1043, "AUTH_TLSDESC"}, {1044, "AUTH_IRELATIVE"},
};

static const row arm[] = {
    {0, "NONE"}, {1, "PC24"}, {2, "ABS32"}, {3, "REL32"}, {4, "LDR_PC_G0"}, {5, "ABS16"}, {6, "ABS12"},
    {7, "THM_ABS5"}, {8, "ABS8"}, {9, "SBREL32"}, {10, "THM_CALL"}, {11, "THM_PC8"}, {12, "BREL_ADJ"},
    {13, "TLS_DESC"}, {14, "THM_SWI8"}, {15, "XPC25"}, {16, "THM_XPC22"}, {17, "TLS_DTPMOD32"},
    {18, "TLS_DTPOFF32"}, {19, "TLS_TPOFF32"}, {20, "COPY"}, {21, "GLOB_DAT"}, {22, "JUMP_SLOT"},
    {23, "RELATIVE"}, {24, "GOTOFF32"}, {25, "BASE_PREL"}, {26, "GOT_BREL"}, {27, "PLT32"}, {28, "CALL"},
    {29, "JUMP24"}, {30, "THM_JUMP24"}, {31, "BASE_ABS"}, {32, "ALU_PCREL_7_0"}, {33, "ALU_PCREL_15_8"},
    {34, "ALU_PCREL_23_15"}, {35, "LDR_SBREL_11_0_NC"}, {36, "ALU_SBREL_19_12_NC"},
    {37, "ALU_SBREL_27_20_CK"}, {38, "TARGET1"}, {39, "SBREL31"}, {40, "V4BX"}, {41, "TARGET2"},
    {42, "PREL31"}, {43, "MOVW_ABS_NC"}, {44, "MOVT_ABS"}, {45, "MOVW_PREL_NC"}, {46, "MOVT_PREL"},
    {47, "THM_MOVW_ABS_NC"}, {48, "THM_MOVT_ABS"}, {49, "THM_MOVW_PREL_NC"}, {50, "THM_MOVT_PREL"},
    {51, "THM_JUMP19"}, {52, "THM_JUMP6"}, {53, "THM_ALU_PREL_11_0"}, {54, "THM_PC12"}, {55, "ABS32_NOI"},
    {56, "REL32_NOI"}, {57, "ALU_PC_G0_NC"}, {58, "ALU_PC_G0"}, {59, "ALU_PC_G1_NC"}, {60, "ALU_PC_G1"},
    {61, "ALU_PC_G2"}, {62, "LDR_PC_G1"}, {63, "LDR_PC_G2"}, {64, "LDRS_PC_G0"}, {65, "LDRS_PC_G1"},
    {66, "LDRS_PC_G2"}, {67, "LDC_PC_G0"}, {68, "LDC_PC_G1"}, {69, "LDC_PC_G2"}, {70, "ALU_SB_G0_NC"},
    {71, "ALU_SB_G0"}, {72, "ALU_SB_G1_NC"}, {73, "ALU_SB_G1"}, {74, "ALU_SB_G2"}, {75, "LDR_SB_G0"},
    {76, "LDR_SB_G1"}, {77, "LDR_SB_G2"}, {78, "LDRS_SB_G0"}, {79, "LDRS_SB_G1"}, {80, "LDRS_SB_G2"},
    {81, "LDC_SB_G0"}, {82, "LDC_SB_G1"}, {83, "LDC_SB_G2"}, {84, "MOVW_BREL_NC"}, {85, "MOVT_BREL"},
    {86, "MOVW_BREL"}, {87, "THM_MOVW_BREL_NC"}, {88, "THM_MOVT_BREL"}, {89, "THM_MOVW_BREL"},
    {90, "TLS_GOTDESC"}, {91, "TLS_CALL"}, {92, "TLS_DESCSEQ"}, {93, "THM_TLS_CALL"}, {94, "PLT32_ABS"},
    {95, "GOT_ABS"}, {96, "GOT_PREL"}, {97, "GOT_BREL12"}, {98, "GOTOFF12"}, {99, "GOTRELAX"},
    {100, "GNU_VTENTRY"}, {101, "GNU_VTINHERIT"}, {102, "THM_JUMP11"}, {103, "THM_JUMP8"}, {104, "TLS_GD32"},
    {105, "TLS_LDM32"}, {106, "TLS_LDO32"}, {107, "TLS_IE32"}, {108, "TLS_LE32"}, {109, "TLS_LDO12"},
    {110, "TLS_LE12"}, {111, "TLS_IE12GP"}, {112, "PRIVATE_0"}, {113, "PRIVATE_1"}, {114, "PRIVATE_2"},
    {115, "PRIVATE_3"}, {116, "PRIVATE_4"}, {117, "PRIVATE_5"}, {118, "PRIVATE_6"}, {119, "PRIVATE_7"},
    {120, "PRIVATE_8"}, {121, "PRIVATE_9"}, {122, "PRIVATE_10"}, {123, "PRIVATE_11"}, {124, "PRIVATE_12"},
    {125, "PRIVATE_13"}, {126, "PRIVATE_14"}, {127, "PRIVATE_15"}, {128, "ME_TOO"},
    {129, "THM_TLS_DESCSEQ16"}, {130, "THM_TLS_DESCSEQ32"}, {132, "THM_ALU_ABS_G0_NC"},
    {133, "THM_ALU_ABS_G1_NC"}, {134, "THM_ALU_ABS_G2_NC"}, {135, "THM_ALU_ABS_G3"}, {136, "THM_BF16"},
    {137, "THM_BF12"}, {138, "THM_BF18"}, {160, "IRELATIVE"}, {161, "GOTFUNCDESC"}, {162, "GOTOFFFUNCDESC"},
    {163, "FUNCDESC"}, {164, "FUNCDESC_VALUE"}, {165, "TLS_GD32_FDPIC"}, {166, "TLS_LDM32_FDPIC"},
    {167, "TLS_IE32_FDPIC"},
};

static const row riscv[] = {
    {0, "NONE"}, {1, "32"}, {2, "64"}, {3, "RELATIVE"}, {4, "COPY"}, {5, "JUMP_SLOT"}, {6, "TLS_DTPMOD32"},
    {7, "TLS_DTPMOD64"}, {8, "TLS_DTPREL32"}, {9, "TLS_DTPREL64"}, {10, "TLS_TPREL32"}, {11, "TLS_TPREL64"},
    {12, "TLSDESC"}, {16, "BRANCH"}, {17, "JAL"}, {18, "CALL"}, {19, "CALL_PLT"}, {20, "GOT_HI20"},
    {21, "TLS_GOT_HI20"}, {22, "TLS_GD_HI20"}, {23, "PCREL_HI20"}, {24, "PCREL_LO12_I"}, {25, "PCREL_LO12_S"},
    {26, "HI20"}, {27, "LO12_I"}, {28, "LO12_S"}, {29, "TPREL_HI20"}, {30, "TPREL_LO12_I"},
    {31, "TPREL_LO12_S"}, {32, "TPREL_ADD"}, {33, "ADD8"}, {34, "ADD16"}, {35, "ADD32"}, {36, "ADD64"},
    {37, "SUB8"}, {38, "SUB16"}, {39, "SUB32"}, {40, "SUB64"}, {41, "GOT32_PCREL"}, {43, "ALIGN"},
    {44, "RVC_BRANCH"}, {45, "RVC_JUMP"}, {51, "RELAX"}, {52, "SUB6"}, {53, "SET6"}, {54, "SET8"},
    {55, "SET16"}, {56, "SET32"}, {57, "32_PCREL"}, {58, "IRELATIVE"}, {59, "PLT32"}, {60, "SET_ULEB128"},
    {61, "SUB_ULEB128"}, {62, "TLSDESC_HI20"}, {63, "TLSDESC_LOAD_LO12"}, {64, "TLSDESC_ADD_LO12"},
    {65, "TLSDESC_CALL"}, {191, "VENDOR"},
};

static const row any_powerpc[] = {
    {0, "NONE"}, {1, "ADDR32"}, {2, "ADDR24"}, {3, "ADDR16"}, {4, "ADDR16_LO"}, {5, "ADDR16_HI"},
    {6, "ADDR16_HA"}, {7, "ADDR14"}, {8, "ADDR14_BRTAKEN"}, {9, "ADDR14_BRNTAKEN"}, {10, "REL24"},
    {11, "REL14"}, {12, "REL14_BRTAKEN"}, {13, "REL14_BRNTAKEN"}, {14, "GOT16"}, {15, "GOT16_LO"},
    {16, "GOT16_HI"}, {17, "GOT16_HA"}, {19, "COPY"}, {20, "GLOB_DAT"}, {21, "JMP_SLOT"}, {22, "RELATIVE"},
    {26, "REL32"}, {67, "TLS"}, {69, "TPREL16"}, {70, "TPREL16_LO"}, {71, "TPREL16_HI"}, {72, "TPREL16_HA"},
    {74, "DTPREL16"}, {75, "DTPREL16_LO"}, {76, "DTPREL16_HI"}, {77, "DTPREL16_HA"}, {79, "GOT_TLSGD16"},
    {80, "GOT_TLSGD16_LO"}, {81, "GOT_TLSGD16_HI"}, {82, "GOT_TLSGD16_HA"}, {83, "GOT_TLSLD16"},
    {84, "GOT_TLSLD16_LO"}, {85, "GOT_TLSLD16_HI"}, {86, "GOT_TLSLD16_HA"}, {89, "GOT_TPREL16_HI"},
    {90, "GOT_TPREL16_HA"}, {93, "GOT_DTPREL16_HI"}, {94, "GOT_DTPREL16_HA"}, {248, "IRELATIVE"},
    {249, "REL16"}, {250, "REL16_LO"}, {251, "REL16_HI"}, {252, "REL16_HA"},
};

static const row powerpc32[] = {
    {18, "PLTREL24"}, {23, "LOCAL24PC"}, {24, "UADDR32"}, {25, "UADDR16"}, {27, "PLT32"}, {28, "PLTREL32"},
    {29, "PLT16_LO"}, {30, "PLT16_HI"}, {31, "PLT16_HA"}, {32, "SDAREL16"}, {33, "SECTOFF"},
    {34, "SECTOFF_LO"}, {35, "SECTOFF_HI"}, {36, "SECTOFF_HA"}, {37, "ADDR30"}, {68, "DTPMOD32"},
    {73, "TPREL32"}, {78, "DTPREL32"}, {87, "GOT_TPREL16"}, {88, "GOT_TPREL16_LO"}, {91, "GOT_DTPREL16"},
    {92, "GOT_DTPREL16_LO"}, {95, "TLSGD"}, {96, "TLSLD"},
};

static const row powerpc64[] = {
    {38, "ADDR64"}, {39, "ADDR16_HIGHER"}, {40, "ADDR16_HIGHERA"}, {41, "ADDR16_HIGHEST"},
    {42, "ADDR16_HIGHESTA"}, {44, "REL64"}, {47, "TOC16"}, {48, "TOC16_LO"}, {49, "TOC16_HI"},
    {50, "TOC16_HA"}, {51, "TOC"}, {56, "ADDR16_DS"}, {57, "ADDR16_LO_DS"}, {58, "GOT16_DS"},
    {59, "GOT16_LO_DS"}, {63, "TOC16_DS"}, {64, "TOC16_LO_DS"}, {68, "DTPMOD64"}, {73, "TPREL64"},
    {78, "DTPREL64"}, {87, "GOT_TPREL16_DS"}, {88, "GOT_TPREL16_LO_DS"}, {91, "GOT_DTPREL16_DS"},
    {92, "GOT_DTPREL16_LO_DS"}, {95, "TPREL16_DS"}, {96, "TPREL16_LO_DS"}, {97, "TPREL16_HIGHER"},
    {98, "TPREL16_HIGHERA"}, {99, "TPREL16_HIGHEST"}, {100, "TPREL16_HIGHESTA"}, {101, "DTPREL16_DS"},
    {102, "DTPREL16_LO_DS"}, {103, "DTPREL16_HIGHER"}, {104, "DTPREL16_HIGHERA"}, {105, "DTPREL16_HIGHEST"},
    {106, "DTPREL16_HIGHESTA"}, {107, "TLSGD"}, {108, "TLSLD"}, {110, "ADDR16_HIGH"}, {111, "ADDR16_HIGHA"},
    {112, "TPREL16_HIGH"}, {113, "TPREL16_HIGHA"}, {114, "DTPREL16_HIGH"}, {115, "DTPREL16_HIGHA"},
    {116, "REL24_NOTOC"}, {123, "PCREL_OPT"}, {132, "PCREL34"}, {133, "GOT_PCREL34"}, {146, "TPREL34"},
    {147, "DTPREL34"}, {148, "GOT_TLSGD_PCREL34"}, {149, "GOT_TLSLD_PCREL34"}, {150, "GOT_TPREL_PCREL34"},
};

static const row s390[] = {
    {0, "NONE"}, {1, "8"}, {2, "12"}, {3, "16"}, {4, "32"}, {5, "PC32"}, {6, "GOT12"}, {7, "GOT32"},
    {8, "PLT32"}, {9, "COPY"}, {10, "GLOB_DAT"}, {11, "JMP_SLOT"}, {12, "RELATIVE"}, {13, "GOTOFF"},
    {14, "GOTPC"}, {15, "GOT16"}, {16, "PC16"}, {17, "PC16DBL"}, {18, "PLT16DBL"}, {19, "PC32DBL"},
    {20, "PLT32DBL"}, {21, "GOTPCDBL"}, {22, "64"}, {23, "PC64"}, {24, "GOT64"}, {25, "PLT64"},
    {26, "GOTENT"}, {27, "GOTOFF16"}, {28, "GOTOFF64"}, {29, "GOTPLT12"}, {30, "GOTPLT16"}, {31, "GOTPLT32"},
    {32, "GOTPLT64"}, {33, "GOTPLTENT"}, {34, "PLTOFF16"}, {35, "PLTOFF32"}, {36, "PLTOFF64"},
    {37, "TLS_LOAD"}, {38, "TLS_GDCALL"}, {39, "TLS_LDCALL"}, {40, "TLS_GD32"}, {41, "TLS_GD64"},
    {42, "TLS_GOTIE12"}, {43, "TLS_GOTIE32"}, {44, "TLS_GOTIE64"}, {45, "TLS_LDM32"}, {46, "TLS_LDM64"},
    {47, "TLS_IE32"}, {48, "TLS_IE64"}, {49, "TLS_IEENT"}, {50, "TLS_LE32"}, {51, "TLS_LE64"},
    {52, "TLS_LDO32"}, {53, "TLS_LDO64"}, {54, "TLS_DTPMOD"}, {55, "TLS_DTPOFF"}, {56, "TLS_TPOFF"},
    {57, "20"}, {58, "GOT20"}, {59, "GOTPLT20"}, {60, "TLS_GOTIE20"}, {61, "IRELATIVE"}, {62, "PC12DBL"},
    {63, "PLT12DBL"}, {64, "PC24DBL"}, {65, "PLT24DBL"},
};
/* clang-format on */

static const struct {
    uint16_t machine;
    const char *prefix;
    const row *rows;
    size_t count;
} tables[] = {
    {GFXD_EM_X86_64, "R_X86_64_", x86_64, GFXD_COUNT(x86_64)},
    {GFXD_EM_386, "R_386_", x86, GFXD_COUNT(x86)},
    {GFXD_EM_AARCH64, "R_AARCH64_", aarch64, GFXD_COUNT(aarch64)},
    {GFXD_EM_ARM, "R_ARM_", arm, GFXD_COUNT(arm)},
    {GFXD_EM_RISCV, "R_RISCV_", riscv, GFXD_COUNT(riscv)},
    {GFXD_EM_PPC, "R_PPC_", any_powerpc, GFXD_COUNT(any_powerpc)},
    {GFXD_EM_PPC, "R_PPC_", powerpc32, GFXD_COUNT(powerpc32)},
    {GFXD_EM_PPC64, "R_PPC64_", any_powerpc, GFXD_COUNT(any_powerpc)},
    {GFXD_EM_PPC64, "R_PPC64_", powerpc64, GFXD_COUNT(powerpc64)},
    {GFXD_EM_S390, "R_390_", s390, GFXD_COUNT(s390)},
};

enum { FIRST_RISCV_CUSTOM = 192, LAST_RISCV_CUSTOM = 255 };

static const struct {
    char vendor[10];
    row row;
} riscv_custom[] = {
    {"QUALCOMM", {192, "QC_ABS20_U"}},
    {"QUALCOMM", {193, "QC_E_BRANCH"}},
    {"QUALCOMM", {194, "QC_E_32"}},
    {"QUALCOMM", {195, "QC_E_CALL_PLT"}},
    {"ANDES", {241, "NDS_BRANCH_10"}},
    {"CHERIOT1", {220, "CHERIOT1_COMPARTMENT_HI"}},
    {"CHERIOT1", {221, "CHERIOT1_COMPARTMENT_LO_I"}},
    {"CHERIOT1", {222, "CHERIOT1_COMPARTMENT_LO_S"}},
    {"CHERIOT1", {223, "CHERIOT1_COMPARTMENT_SIZE"}},
};

static int compare_type(const void *type, const void *other) {
    return gfxd_compare(*(const uint32_t *)type, ((const row *)other)->type);
}

static gfxd_relocation_name joined(const char *prefix, const char *rest) {
    gfxd_relocation_name name;
    stpcpy(stpcpy(name.text, prefix), rest);
    return name;
}

static gfxd_relocation_name riscv_custom_name(uint32_t type, gfxd_text vendor) {
    for (size_t i = 0; i < GFXD_COUNT(riscv_custom); i++)
        if (riscv_custom[i].row.type == type && gfxd_text_is(vendor, riscv_custom[i].vendor))
            return joined("R_RISCV_", riscv_custom[i].row.name);
    char number[GFXD_NUMBER_MAX];
    *gfxd_put_decimal(number, type) = '\0';
    return joined("R_RISCV_CUSTOM", number);
}

gfxd_relocation_name gfxd_relocation_name_of(uint16_t machine, uint32_t type, gfxd_text vendor) {
    const gfxd_amdgpu_relocation *amdgpu = machine == GFXD_EM_AMDGPU ? gfxd_amdgpu_relocation_of(type) : NULL;
    if (amdgpu)
        return joined("", amdgpu->name);
    if (machine == GFXD_EM_RISCV && type >= FIRST_RISCV_CUSTOM && type <= LAST_RISCV_CUSTOM)
        return riscv_custom_name(type, vendor);
    for (size_t i = 0; i < GFXD_COUNT(tables); i++) {
        if (tables[i].machine != machine)
            continue;
        const row *found = bsearch(&type, tables[i].rows, tables[i].count, sizeof *found, compare_type);
        if (found)
            return joined(tables[i].prefix, found->name);
    }
    return joined("", "");
}

#include "cli/command_line.h"
#include "cli/commands.h"

const cli_program cli_overview = {
    .usage = "[COMMAND] [OPTIONS] INPUT...",
    .about = "Shows what is in AMD GPU binaries, with no ROCm or LLVM installed.\n",
    .inputs =
        "An INPUT is a library, program, object, bundle, code object, archive or package; a directory to\n"
        "search; - for standard input; or a URI such as file:///lib/a.so#offset=4096&size=512.\n",
    .examples = "  gfxdump librocrand.so\n"
                "  gfxdump kernels -t mi250x --sort vgprs --top 5 librocrand.so\n"
                "  gfxdump disasm -t gfx1030 -k init_engines librocrand.so\n",
    .exit_codes = "0 done; 1 the answer is no; 2 bad usage, or unreadable input.\n",
};

const char *const cli_format_names[CLI_FORMAT_COUNT] = {[CLI_TEXT] = "text",   [CLI_JSON] = "json",
                                                        [CLI_CSV] = "csv",     [CLI_GITHUB] = "github",
                                                        [CLI_SARIF] = "sarif", [CLI_MARKDOWN] = "markdown"};

const char *const cli_color_names[CLI_COLOR_COUNT] = {
    [CLI_COLOR_AUTO] = "auto", [CLI_COLOR_ALWAYS] = "always", [CLI_COLOR_NEVER] = "never"};

const cli_option cli_option_table[CLI_OPTION_COUNT] = {
    [CLI_OPTION_OUTPUT] = {'o', "output", "PATH", "where to write"},
    [CLI_OPTION_KEEP] = {0, "keep", "ID",
                         "the GPUs to keep code for: gfx1030, gfx90a:xnack-, 'gfx11*', mi300x"},
    [CLI_OPTION_STRIP_DEBUG] = {0, "strip-debug", NULL, "remove the debug sections of the code objects too"},
    [CLI_OPTION_COMPRESS] = {0, "compress", NULL, "write zstd bundles, which need ROCm 6.2 or later"},
    [CLI_OPTION_ALLOW_MISSING] = {0, "allow-missing", NULL, "go on if a bundle has nothing for a kept GPU"},
    [CLI_OPTION_DRY_RUN] = {0, "dry-run", NULL, "only show what would be saved"},
    [CLI_OPTION_TARGET] = {'t', "target", "ID",
                           "only these targets: gfx90a, gfx90a:xnack-, 'gfx11*', mi300x"},
    [CLI_OPTION_KERNEL] = {'k', "kernel", "PATTERN",
                           "only these kernels: a name, else a part of one or a glob"},
    [CLI_OPTION_SORT] = {0, "sort", "KEY", "order by a column or JSON key, largest first"},
    [CLI_OPTION_TOP] = {0, "top", "N", "only the first N; by code size unless --sort says otherwise"},
    [CLI_OPTION_ARGS] = {0, "args", NULL, "show each kernel's arguments"},
    [CLI_OPTION_BLOCK_SIZE] = {0, "block-size", "N",
                               "work-items in a workgroup, as in 256 or 16x16, for occupancy"},
    [CLI_OPTION_DYNAMIC_LDS] = {0, "dynamic-lds", "N",
                                "bytes of LDS that a launch adds, for occupancy; overrides Triton's"},
    [CLI_OPTION_DEVICE] = {0, "device", "ID", "will it load on these GPUs? gfx1031, gfx90a:xnack+, mi300x"},
    [CLI_OPTION_STRICT] = {0, "strict", NULL, "exit 1 for warnings too"},
    [CLI_OPTION_IGNORE] = {0, "ignore", "RULE", "leave out the findings of these rules"},
    [CLI_OPTION_FAIL_ON] = {0, "fail-on", "LIST",
                            "exit 1 on: spills, scratch, occupancy, vgprs, size=5%, removed"},
    [CLI_OPTION_CODE] = {0, "code", NULL, "also show how the instructions differ"},
    [CLI_OPTION_FORMAT] = {0, "format", "NAME", "text, json, csv, or one that the command's help names"},
    [CLI_OPTION_MIX] = {0, "mix", NULL,
                        "count instructions by class, for each kernel and its innermost loops"},
    [CLI_OPTION_LINES] = {0, "lines", NULL, "show the source file and line of the instructions"},
    [CLI_OPTION_SOURCE] = {0, "source", NULL, "show the source text too"},
    [CLI_OPTION_PATH_MAP] = {0, "path-map", "OLD=NEW",
                             "look for sources under NEW where their paths start with OLD"},
    [CLI_OPTION_LIVE] = {0, "live", NULL, "show the live registers at each instruction, and their peak"},
    [CLI_OPTION_LOAD_BASE] = {0, "load-base", "N", "the address at which the code object was loaded"},
    [CLI_OPTION_COUNT_HITS] = {'c', "count", NULL, "only count the hits in each function"},
    [CLI_OPTION_LIST_HITS] = {'l', "list", NULL, "only name the functions that have a hit"},
    [CLI_OPTION_IGNORE_CASE] = {'i', "ignore-case", NULL,
                                "let capitals match, as the ISA manuals write them"},
    [CLI_OPTION_MAX_CODE] = {0, "max-code", "BYTES", "list up to this much machine code, as in 20M"},
    [CLI_OPTION_ASM] = {0, "asm", NULL, "write one code object as source that llvm-mc assembles again"},
    [CLI_OPTION_WAVE_SIZE] = {0, "wave-size", "N",
                              "read RDNA code as 32 or 64 lanes, whatever its kernels say"},
    [CLI_OPTION_JSON] = {0, "json", NULL, "write one JSON document"},
    [CLI_OPTION_CSV] = {0, "csv", NULL, "write CSV with a header row"},
    [CLI_OPTION_THREADS] = {'j', "threads", "N",
                            "threads to use (default: all cores); the output is the same"},
    [CLI_OPTION_COLOR] = {0, "color", "WHEN", "auto, always or never; auto honours NO_COLOR"},
    [CLI_OPTION_SCAN] = {0, "scan", NULL, "also search a library's other data for embedded GPU code"},
    [CLI_OPTION_VERIFY] = {0, "verify", NULL, "unpack every compressed bundle and test its hash"},
    [CLI_OPTION_MAX_DEPTH] = {0, "max-depth", "N", "allow containers nested this deep"},
    [CLI_OPTION_MAX_SIZE] = {0, "max-size", "BYTES", "allow a bundle or member to unpack to this, as in 64G"},
    [CLI_OPTION_MAX_EXPANSION] = {0, "max-expansion", "N", "allow an input to unpack to N times its size"},
    [CLI_OPTION_HELP] = {'h', "help", NULL, "show help, for a command if one is named"},
    [CLI_OPTION_VERSION] = {0, "version", NULL, "show the version"},
};

#define TAKES(option) (UINT64_C(1) << CLI_OPTION_##option)

#define UNIVERSAL                                                                                            \
    (TAKES(THREADS) | TAKES(SCAN) | TAKES(VERIFY) | TAKES(MAX_DEPTH) | TAKES(MAX_SIZE) |                     \
     TAKES(MAX_EXPANSION) | TAKES(HELP) | TAKES(VERSION))
#define COMMON (UNIVERSAL | TAKES(TARGET) | TAKES(KERNEL) | TAKES(JSON) | TAKES(CSV) | TAKES(COLOR))

const uint64_t cli_stand_in_options = UNIVERSAL;

const cli_command cli_command_table[] = {
    {"info", "what is in here: targets, objects, kernels and bytes (the default)", COMMON, cli_info,
     .details = "One row for each library and target. Bytes are split into code, metadata (notes), debug\n"
                "information and the rest (constants, symbols, headers).\n",
     .examples = "  gfxdump librocrand.so\n"
                 "  gfxdump info /opt/rocm/lib\n"
                 "  gfxdump info torch.whl\n"
                 "  gfxdump info --json -t mi250x librocblas.so\n"},
    {"list", "one row for each GPU image", COMMON, cli_list,
     .details = "With --json or --csv each row has a URI, which any command takes as an input.\n",
     .examples = "  gfxdump list librocrand.so\n"
                 "  gfxdump list -t 'gfx9*' --csv librocrand.so\n"},
    {"extract", "write each image to a file of its own", COMMON | TAKES(OUTPUT), cli_extract,
     .details = "Files are named after the input, the bundle and the target. No two images share a name. A\n"
                "file of that name from an earlier run is replaced. The folder is made if need be.\n",
     .examples = "  gfxdump extract -o objects librocrand.so\n"
                 "  gfxdump extract -o objects -t gfx90a:xnack- librocsparse.so\n",
     .operands = "-o DIR INPUT..."},
    {"kernels", "one row for each kernel: registers, spills, LDS, scratch, code size and occupancy",
     COMMON | TAKES(SORT) | TAKES(TOP) | TAKES(ARGS) | TAKES(MIX) | TAKES(BLOCK_SIZE) | TAKES(DYNAMIC_LDS),
     cli_kernels,
     .details =
         "VSPILL and SSPILL count spilled vector and scalar registers. LDS is bytes for a workgroup,\n"
         "SCRATCH bytes for a work-item (+ marks a dynamic stack on top) and CODE bytes. OCC is waves\n"
         "for each SIMD with workgroups of BLOCK work-items: the size that the kernel requires, else its\n"
         "largest. -k adds what would raise it. A - is a value that the file does not give. Names are\n"
         "cut only on a terminal.\n",
     .examples = "  gfxdump kernels -t gfx90a librocrand.so\n"
                 "  gfxdump kernels --sort spills --top 10 librocsparse.so\n"
                 "  gfxdump kernels -k '*xorwow*' --args -t gfx1030 librocrand.so\n"
                 "  gfxdump kernels -k init_engines --block-size 64 --dynamic-lds 4096 librocrand.so\n"
                 "  gfxdump kernels --mix -k init_engines kernel.co\n"
                 "  gfxdump kernels --json app > baseline.json\n"},
    {"notes", "every ELF note, with the metadata as YAML or JSON", COMMON, cli_notes,
     .details = "The text is a YAML stream: a comment and one document for each note.\n",
     .examples = "  gfxdump notes -t gfx1030 librocrand.so\n"
                 "  gfxdump notes --json kernel.co | jq '.notes[].value.\"amdhsa.target\"'\n"},
    {"descriptors", "every field of each kernel descriptor, and what is wrong with it", COMMON,
     cli_descriptors,
     .details = "An error is a value that the processor does not allow. A remark is a harmless one that\n"
                "compilers are known to write. Neither changes the exit code.\n",
     .examples = "  gfxdump descriptors -t gfx1030 -k init_engines librocrand.so\n"
                 "  gfxdump descriptors --json kernel.co | jq '.descriptors[].faults[]'\n"},
    {"check", "what is wrong or costly, and with --device whether it will load",
     COMMON | TAKES(DEVICE) | TAKES(STRICT) | TAKES(IGNORE) | TAKES(FORMAT), cli_check,
     .details =
         "It exits 1 if there is an error. A device's sramecc is taken to be on and its xnack off, unless\n"
         "its name says otherwise. --format also takes github, for annotations, and sarif.\n",
     .examples = "  gfxdump check librocrand.so\n"
                 "  gfxdump check --device gfx1030,mi250x librocrand.so\n"
                 "  gfxdump check --strict --ignore '*-spills' --format github librocrand.so\n",
     .formats = 1U << CLI_GITHUB | 1U << CLI_SARIF, .write_more_help = cli_check_help},
    {"disasm", "the code, with labels and resolved symbols",
     COMMON | TAKES(ASM) | TAKES(WAVE_SIZE) | TAKES(LINES) | TAKES(SOURCE) | TAKES(PATH_MAP) | TAKES(LIVE),
     cli_disasm,
     .details =
         "Here -k selects among all functions, not only kernels. Branches lead to labels, and a comment\n"
         "names what is called or pointed at. --json has a row for each function, --csv for each\n"
         "instruction. For the encodings beside the text, use 'objdump -d'.\n",
     .examples = "  gfxdump disasm -t gfx90a:xnack- -k init_engines librocrand.so\n"
                 "  gfxdump disasm --color always kernel.co | less -R\n"
                 "  gfxdump disasm --live --source -k gemm kernel.co\n"
                 "  gfxdump disasm --asm kernel.co > kernel.s\n",
     .kernels_are_functions = true},
    {"cfg", "the control-flow graph of each function, as Graphviz dot or JSON", COMMON | TAKES(WAVE_SIZE),
     cli_cfg,
     .details =
         "Here -k selects among all functions. Loops are shaded by their depth, and a jump that cannot\n"
         "be followed is red.\n",
     .examples = "  gfxdump cfg -k gemm kernel.co | dot -Tsvg > gemm.svg\n"
                 "  gfxdump cfg --json kernel.co | jq '.functions[].loops'\n",
     .kernels_are_functions = true},
    {"diff", "what changed for each kernel between two inputs, OLD and NEW",
     COMMON | TAKES(FAIL_ON) | TAKES(CODE) | TAKES(FORMAT) | TAKES(BLOCK_SIZE) | TAKES(DYNAMIC_LDS), cli_diff,
     .details =
         "Either may be a baseline, which is the output of 'kernels --json'. Kernels are matched by target\n"
         "and name, and the worst come first. --fail-on also takes agprs, sgprs and lds, and each figure\n"
         "may have an allowance, as in vgprs=4 or size=5%. --format markdown fits a pull request comment.\n",
     .examples = "  gfxdump diff old/libapp.so new/libapp.so\n"
                 "  gfxdump diff --fail-on spills,occupancy,size=5% baseline.json build/\n"
                 "  gfxdump diff --code -t gfx942 -k gemm old.co new.co\n",
     .operands = "OLD NEW", .formats = 1U << CLI_MARKDOWN},
    {"grep", "the instructions that match a PATTERN, which comes before the inputs",
     COMMON | TAKES(COUNT_HITS) | TAKES(LIST_HITS) | TAKES(IGNORE_CASE) | TAKES(WAVE_SIZE), cli_grep,
     .details = "The pattern is an extended regular expression, as for grep -E. It is matched against each\n"
                "instruction's text from the mnemonic on. Here -k selects among all functions.\n",
     .examples = "  gfxdump grep -l v_fma_f64 librocrand.so\n"
                 "  gfxdump grep -c -t gfx1030 '^ds_read' librocrand.so\n",
     .operands = "PATTERN INPUT...", .kernels_are_functions = true},
    {"where", "the kernel, instruction, source line and inline stack at each ADDRESS after one INPUT",
     COMMON | TAKES(LOAD_BASE) | TAKES(SOURCE) | TAKES(PATH_MAP) | TAKES(WAVE_SIZE), cli_where,
     .details =
         "An address is a number such as 0x1a2c, KERNEL+0x460, or a line from a listing or the debugger.\n"
         "Digits alone are hex, unless only decimal fits the code; 0n6700 is always decimal. With no "
         "address,\n"
         "or with -, they are read from standard input. It exits 1 if one is in no code.\n",
     .examples =
         "  gfxdump where kernel.co 0x1a2c gemm+0x460\n"
         "  gfxdump where -t gfx1030 --json librocrand.so < addresses.txt\n"
         "  gfxdump where --load-base 0x7f5a3c200000 'file:///app#offset=8192&size=9000' 0x7f5a3c201a2c\n",
     .operands = "INPUT [ADDRESS...]", .kernels_are_functions = true},
    {"report", "one HTML page with the targets, findings, kernels and their code",
     COMMON | TAKES(OUTPUT) | TAKES(BLOCK_SIZE) | TAKES(DYNAMIC_LDS) | TAKES(SOURCE) | TAKES(PATH_MAP) |
         TAKES(MAX_CODE),
     cli_report,
     .details =
         "The page loads nothing from elsewhere. It holds source text only with --source, and then lists\n"
         "the files that it quotes. It lists 2 MiB of code: kernels with an error or a warning first, then\n"
         "those with the most VGPRs.\n",
     .examples = "  gfxdump report -o rocrand.html librocrand.so\n"
                 "  gfxdump report -o spmv.html -t gfx90a:xnack- -k csrmv --max-code 20M librocsparse.so\n",
     .operands = "-o FILE.html INPUT..."},
    {"prune", "a smaller copy, with the code for only some GPUs",
     (COMMON & ~(TAKES(TARGET) | TAKES(KERNEL) | TAKES(SCAN))) | TAKES(OUTPUT) | TAKES(KEEP) |
         TAKES(STRIP_DEBUG) | TAKES(COMPRESS) | TAKES(ALLOW_MISSING) | TAKES(DRY_RUN),
     cli_prune,
     .details =
         "It takes one bundle, host object, static library, shared library or program, and keeps what the\n"
         "runtime could choose for each GPU: its feature variants, its generic target, and SPIR-V where\n"
         "nothing else serves. The input is never changed. No result has been run on a GPU.\n",
     .examples = "  gfxdump prune --keep gfx1030 -o librocrand-gfx1030.so librocrand.so\n"
                 "  gfxdump prune --keep mi250x,gfx1030 --strip-debug --dry-run librocrand.so\n",
     .operands = "-o OUTPUT INPUT"},
    {"roc-obj-ls", "the flags and the output of roc-obj-ls", .run_raw = cli_roc_obj_ls,
     .tool = &cli_roc_obj_ls_tool},
    {"roc-obj-extract", "the flags and the files of roc-obj-extract", .run_raw = cli_roc_obj_extract,
     .tool = &cli_roc_obj_extract_tool},
    {"objdump", "the flags and the output of llvm-objdump", .run_raw = cli_objdump,
     .tool = &cli_objdump_tool},
    {"readelf", "the flags and the output of llvm-readelf", .run_raw = cli_readelf,
     .tool = &cli_readelf_tool},
    {0},
};

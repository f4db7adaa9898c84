/* The commands. Each returns the program's exit code. */
#ifndef GFXD_CLI_COMMANDS_H
#define GFXD_CLI_COMMANDS_H

#include "base/out.h"
#include "cli/compat/flags.h"
#include "cli/options.h"

int cli_info(const cli_options *options);
int cli_report(const cli_options *options);
int cli_grep(const cli_options *options);
int cli_list(const cli_options *options);
int cli_extract(const cli_options *options);
int cli_prune(const cli_options *options);
int cli_kernels(const cli_options *options);
int cli_notes(const cli_options *options);
int cli_descriptors(const cli_options *options);
int cli_check(const cli_options *options);
void cli_check_help(gfxd_out *out);
int cli_disasm(const cli_options *options);
int cli_disasm_as_assembly(const cli_options *options);
int cli_cfg(const cli_options *options);
int cli_diff(const cli_options *options);
int cli_where(const cli_options *options);

/* A stand-in for another tool parses its own flags, which start at argv[1]. */
int cli_roc_obj_ls(int argc, char **argv);
int cli_roc_obj_extract(int argc, char **argv);
int cli_objdump(int argc, char **argv);
int cli_readelf(int argc, char **argv);
extern const cli_stand_in cli_roc_obj_ls_tool, cli_roc_obj_extract_tool, cli_objdump_tool, cli_readelf_tool;

#endif

/* From the program's arguments to a query or a stand-in. */
#ifndef GFXD_CLI_COMMAND_LINE_H
#define GFXD_CLI_COMMAND_LINE_H

/* Runs what they ask for, and returns the exit code. */
int cli_dispatch(int argc, char **argv);

#endif

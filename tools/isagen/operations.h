/* The ids of operations, which stay the same across renames and encodings. */
#ifndef ISAGEN_OPERATIONS_H
#define ISAGEN_OPERATIONS_H

#include "description.h"

/* Gives each row its operation. It refuses a name that could be taken for another operation. */
void number_operations(description *isa);
/* The header with the enum. */
void write_operations(const description *isa, const char *path);

#endif

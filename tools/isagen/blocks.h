/* The indented lines of the ISA text, which belong to a space, a family or an encoding. */
#ifndef ISAGEN_BLOCKS_H
#define ISAGEN_BLOCKS_H

#include "syntax.h"

void parse_block_line(line *l, block *into);
/* Once all is read: finds the blocks that lines name. */
void link_block(const description *isa, block *b);

#endif

/* The words of one line of ISA text: numbers, fields, types, settings and conditions. */
#ifndef ISAGEN_SYNTAX_H
#define ISAGEN_SYNTAX_H

#include "description.h"

typedef struct {
    const description *isa;
    place at;
    words words; /* up to any `if` */
    size_t next;
    condition when;
} line;

/* Splits `text`, less any comment, and parses its condition. */
line split_line(const description *isa, place at, const char *text);

static inline bool has_word(const line *l) {
    return l->next < l->words.count;
}

const char *take_word(line *l, const char *expected);
/* The parts of `text` between separators, empty ones too. */
words split(const char *text, const char *separators);

/* Its words, less any comment. */
words split_words(const char *text);

uint64_t parse_number(const line *l, const char *text);
unsigned parse_small(const line *l, const char *text);
/* The position of `word` in a list that ends with NULL, or -1. */
int position_in(const char *const *list, const char *word);
unsigned parse_choice(const line *l, const char *const *list, const char *word, const char *what);
#define WORDS_OF(vocabulary) ((const char *const[]){vocabulary(GFXD_AS_WORD) NULL})

int parse_target(const line *l, const char *name);
unsigned parse_role(const line *l, const char *text);
field parse_field(const line *l, const char *text);
/* Adds FIELD=VALUE to `p`. */
void parse_bit_test(const line *l, const char *text, pattern *p);
value_type parse_type(const line *l, const char *text);
value_types parse_types(const line *l, const char *text);
/* +FEATURE or -FEATURE. */
setting parse_feature(const line *l, const char *word);
/* Returns false if the word is no setting. */
bool parse_setting(const line *l, const char *word, settings *list);

#endif

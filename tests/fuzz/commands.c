#include "commands.h"

#include "cli/command_line.h"
#include "cli/commands.h"

#include <getopt.h>
#include <json-c/json.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { MOST_LINES = 256, LONGEST_LINE = 400, MOST_WORDS = 64, MOST_OUTPUT = 16 << 20 };

typedef struct {
    char data[MOST_OUTPUT + 1];
    size_t size;
    bool is_cut;
} capture;

static capture output, messages;

/* The linker sends the program's calls of `write` here. */
ssize_t real_write(int fd, const void *data, size_t size) __asm__("__real_write");
ssize_t capturing_write(int fd, const void *data, size_t size) __asm__("__wrap_write");

ssize_t capturing_write(int fd, const void *data, size_t size) {
    if (fd != STDOUT_FILENO && fd != STDERR_FILENO)
        return real_write(fd, data, size);
    capture *to = fd == STDOUT_FILENO ? &output : &messages;
    to->is_cut |= size > MOST_OUTPUT - to->size;
    if (!to->is_cut)
        to->size = (size_t)((char *)mempcpy(to->data + to->size, data, size) - to->data);
    return (ssize_t)size;
}

static void copy_line(uint8_t choice, char line[LONGEST_LINE]) {
    static char lines[MOST_LINES][LONGEST_LINE];
    static size_t count;
    if (!count) {
        FILE *file = fopen("commands", "r");
        EXPECT(file && setlocale(LC_CTYPE, "C.UTF-8"));
        while (count < MOST_LINES && fgets(lines[count], LONGEST_LINE, file))
            count++;
        EXPECT(fclose(file) == 0 && count);
    }
    memcpy(line, lines[choice % count], LONGEST_LINE);
}

/* UTF-8, as the C library has it, with no control characters but tabs and line ends. */
static bool is_text(const capture *c) {
    for (size_t at = 0; at < c->size && !c->is_cut;) {
        wchar_t code = (unsigned char)c->data[at];
        const size_t size = code < 0x80 ? 1 : mbrtowc(&code, c->data + at, c->size - at, &(mbstate_t){0});
        if (size > 4 || (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0))
            return false;
        at += size;
    }
    return true;
}

static bool is_json(capture *c) {
    enum { DEPTH = 100 };
    c->data[c->size] = '\0';
    json_tokener *parser = json_tokener_new_ex(DEPTH);
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
    json_object *document = json_tokener_parse_ex(parser, c->data, (int)c->size + 1);
    json_tokener_free(parser);
    json_object_put(document);
    return document || c->is_cut;
}

void check_command(uint8_t choice, const uint8_t *data, size_t size) {
    char line[LONGEST_LINE], one_thread[] = "--threads=1", small[] = "--max-size=1M",
                             *words[MOST_WORDS] = {0}, *rest = NULL;
    copy_line(choice, line);
    int count = 0;
    while (count + 3 < MOST_WORDS && (words[count] = strtok_r(count ? NULL : line, " \n", &rest)))
        count++;
    EXPECT(count > 2);
    const char *format = words[0], *command = words[1];
    words[count++] = one_thread;
    words[count++] = small;

    const int fd = file_with(data, size);
    EXPECT(dup2(fd, STDIN_FILENO) == STDIN_FILENO && close(fd) == 0);
    output.size = messages.size = 0;
    output.is_cut = messages.is_cut = false;
    optind = 0;
    const int status = cli_dispatch(count, words);

    EXPECT(is_text(&messages));
    static const char no_memory[] = "out of memory"; /* which a name from the input could be */
    EXPECT(!memmem(messages.data, messages.size, no_memory, strlen(no_memory)) ||
           memmem(data, size, no_memory, strlen(no_memory)));
    if (cli_command_named(command).tool) /* like their originals, they escape only for a terminal */
        return;
    EXPECT(status >= 0 && status <= 2);
    EXPECT(status != 2 || messages.size);
    EXPECT(is_text(&output));
    if (strcmp(format, "json") == 0 || strcmp(format, "sarif") == 0)
        EXPECT((status && !output.size) || is_json(&output));
}

#include "run/client.h"

#include <errno.h>
#include <stdio.h>

void gfxd_say_list(gfxd_client *client, bool is_error, const char *format, va_list args) {
    char text[2 * GFXD_OUT_RESERVE_MAX];
    (void)vsnprintf(text, sizeof text, format, args);
    client->say(client, &(gfxd_message){is_error, text, .offset = GFXD_NO_OFFSET});
}

void gfxd_say(gfxd_client *client, const char *format, ...) {
    va_list args;
    va_start(args, format);
    gfxd_say_list(client, false, format, args);
    va_end(args);
}

static bool send_output(void *context, const char *data, size_t size) {
    gfxd_output *output = context;
    gfxd_client *client = output->client;
    const size_t skip = output->skip < size ? output->skip : size;
    const gfxd_text heading = output->heading;
    output->skip -= skip;
    output->heading.size = 0;
    if (heading.size && !output->write_error)
        output->write_error = client->write(client, heading.data, heading.size);
    if (!output->write_error)
        output->write_error = client->write(client, data + skip, size - skip);
    return !output->write_error || (output->write_error == EPIPE && output->outlasts_reader);
}

void gfxd_output_open(gfxd_output *output, gfxd_client *client) {
    memset(output, 0, offsetof(gfxd_output, buffer));
    output->out = gfxd_out_make(output->buffer, sizeof output->buffer, send_output, output);
    output->client = client;
}

bool gfxd_output_close(gfxd_output *output) {
    gfxd_out_flush(&output->out);
    if (!output->write_error || output->write_error == EPIPE)
        return true;
    gfxd_say(output->client, "cannot write the output: %s", strerror(output->write_error));
    return false;
}

#include "base/number.h"

#include "base/hex.h"

char *gfxd_put_decimal(char *at, uint64_t value) {
    char *end = at + 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit != at; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

char *gfxd_put_signed(char *at, int64_t value) {
    if (value >= 0)
        return gfxd_put_decimal(at, (uint64_t)value);
    *at = '-';
    return gfxd_put_decimal(at + 1, 0 - (uint64_t)value);
}

char *gfxd_put_hex(char *at, uint64_t value, unsigned digits) {
    const unsigned count = gfxd_hex_digits(value, digits);
    for (unsigned i = count; i-- > 0; value >>= 4)
        at[i] = "0123456789abcdef"[value & 15];
    return at + count;
}

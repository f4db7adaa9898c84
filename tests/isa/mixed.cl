/* Arithmetic, memory and control flow of many kinds, so that the compiler uses a wide part of an ISA. */
#define ID __builtin_amdgcn_workitem_id_x()

#define INTEGERS(T)                                                                                          \
    kernel void integers_##T(global T *out, global const T *in, T a, T b) {                                  \
        const T x = in[ID], y = in[ID + 64];                                                                 \
        out[ID] = (x * y + a) / (y | 1) ^ (x << (y & 7)) ^ (x >> (a & 7)) ^ (x < y ? a : b);                 \
        out[ID + 64] = (a * b - (a >> 3)) % (b | 1) + (a > b ? a : b) + __builtin_popcountl(x) +             \
                       __builtin_clzl(y) + __builtin_ctzl(a) + (~x & y) + 1000;                              \
    }

#define FLOATS(T)                                                                                            \
    kernel void floats_##T(global T *out, global const T *in, global long *whole, T a) {                     \
        const T x = in[ID], y = in[ID + 64];                                                                 \
        out[ID] = x / y + __builtin_elementwise_sqrt(x) * (T)0.5 - __builtin_elementwise_abs(y) * a;         \
        out[ID + 64] = __builtin_elementwise_fma(x, -y, (T)3.25) + __builtin_elementwise_floor(x) +          \
                       (x != y ? __builtin_elementwise_trunc(y) : (T)whole[1]);                              \
        whole[ID] = (long)x + (uint)y;                                                                       \
    }

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
INTEGERS(char)
INTEGERS(ushort)
INTEGERS(int)
INTEGERS(uint)
INTEGERS(long)
INTEGERS(ulong)
FLOATS(half)
FLOATS(float)
FLOATS(double)

kernel void memories(global int *out, constant int *table, global long *sums, int count) {
    local int shared[256];
    local long wide[64];
    int own[40];
    for (int i = 0; i < count; i++)
        own[i % 40] = table[i] + table[i + 300] + out[i * ID];
    shared[ID] = own[out[ID] % 40];
    wide[ID] = sums[ID];
    __builtin_amdgcn_s_barrier();
    while (shared[ID ^ 1] > __sync_fetch_and_add(&shared[0], shared[ID + 1] + shared[ID + 2]))
        __sync_val_compare_and_swap(&out[ID], count, __builtin_amdgcn_ds_swizzle(shared[3], 0x80b1));
    if (ID > 7)
        __sync_fetch_and_xor(&sums[0], wide[ID ^ 3] + __builtin_amdgcn_readfirstlane(out[ID]));
    out[1] = __builtin_amdgcn_s_getreg(0x1881) + __builtin_amdgcn_s_memtime();
}

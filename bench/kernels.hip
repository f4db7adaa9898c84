// A small template library of the usual kinds of kernel, for processors that Debian ships no code for.
#include "../tests/fixtures/hip.h"

#define INLINE __device__ __attribute__((always_inline)) inline
#define LANE int(__builtin_amdgcn_workitem_id_x())
#define GROUP int(__builtin_amdgcn_workgroup_id_x())
#define UNROLL _Pragma("unroll")

template <typename T, int N> using vector = T __attribute__((ext_vector_type(N)));

INLINE void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <typename T, int N>
__global__ __launch_bounds__(256) void multiply(T *c, const T *a, const T *b, int size) {
    __shared__ T left[8][16 * N], right[8][16 * N];
    T sums[N][N] = {};
    for (int k = 0; k < size; k += 8) {
        for (int i = LANE; i < 128 * N; i += 256) {
            left[i % 8][i / 8] = k + i % 8 < size ? a[(GROUP + i / 8) * size + k + i % 8] : T(0);
            right[i % 8][i / 8] = b[(k + i % 8) * size + i / 8];
        }
        barrier();
        UNROLL for (int j = 0; j < 8; j++) UNROLL for (int i = 0; i < N * N; i++) sums[i / N][i % N] +=
            left[j][LANE / 16 * N + i / N] * right[j][LANE % 16 * N + i % N];
        barrier();
    }
    UNROLL for (int i = 0; i < N * N; i++) c[(LANE / 16 * N + i / N) * size + LANE % 16 * N + i % N] =
        sums[i / N][i % N];
}

#if defined(__GFX12__)
using factor = vector<_Float16, 8>;
using product = vector<float, 8>;
#define MATRIX_STEP(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c)
#elif defined(__GFX11__)
using factor = vector<_Float16, 16>;
using product = vector<float, 8>;
#define MATRIX_STEP(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c)
#else
using factor = vector<_Float16, 4>;
using product = vector<float, 4>;
#define MATRIX_STEP(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#endif

template <typename T, int N>
__global__ __launch_bounds__(256) void matrix_cores(T *c, const factor *a, const factor *b, int size) {
    product sums[2][N] = {};
    for (int k = 0; k < size; k += 4)
        UNROLL for (int j = k; j < k + 4; j++) UNROLL for (int i = 0; i < 2 * N; i++) sums[i % 2][i / 2] =
            MATRIX_STEP(a[(j * 2 + i % 2) * 256 + LANE], b[(j * N + i / 2) * 256 + LANE], sums[i % 2][i / 2]);
    UNROLL for (int i = 0; i < 8 * N; i++) c[i * size + LANE] = T(sums[i % 2][i / 8][i / 2 % 4]);
}

template <typename T, int N> __global__ __launch_bounds__(256) void softmax(T *rows, int size) {
    float values[2 * N], total = 0;
    UNROLL for (int i = 0; i < 2 * N; i++) {
        values[i] = LANE + 256 * i < size ? __builtin_expf(float(rows[GROUP * size + LANE + 256 * i])) : 0;
        total += values[i];
    }
    UNROLL for (int step = 1; step < 32; step *= 2) total += __builtin_bit_cast(
        float, __builtin_amdgcn_ds_bpermute(4 * (LANE ^ step), __builtin_bit_cast(int, total)));
    UNROLL for (int i = 0; i < 2 * N; i++) if (LANE + 256 * i < size) rows[GROUP * size + LANE + 256 * i] =
        T(values[i] / total);
}

template <typename T, int N> __global__ __launch_bounds__(256) void sort(T *keys) {
    T held[2 * N];
    UNROLL for (int i = 0; i < 2 * N; i++) held[i] = keys[LANE * 2 * N + i];
    UNROLL for (int pass = 0; pass < 2 * N; pass++) UNROLL for (int i = pass % 2; i + 1 < 2 * N; i += 2) {
        const T low = held[i] < held[i + 1] ? held[i] : held[i + 1];
        held[i + 1] = held[i] < held[i + 1] ? held[i + 1] : held[i];
        held[i] = low;
    }
    UNROLL for (int i = 0; i < 2 * N; i++) keys[i * 256 + LANE] = held[i];
}

template <typename T, int N>
__global__ __launch_bounds__(256) void sparse(T *y, const T *values, const T *x, const int *starts,
                                              const long *columns) {
    UNROLL for (int row = GROUP * N; row < GROUP * N + N; row++) {
        T sum = 0;
        for (int i = starts[row] + LANE; i < starts[row + 1]; i += 256)
            sum += values[i] * x[columns[i]];
        if (sum != T(0))
            y[row * 256 + LANE] = sum / x[row];
    }
}

template <typename T, int N> __global__ __launch_bounds__(256) void noise(T *out, unsigned long seed) {
    unsigned long state = seed + GROUP * 256 + LANE;
    UNROLL for (int i = 0; i < 2 * N; i++) {
        state = (state ^ state >> (17 + i)) * (0x9e3779b97f4a7c15 + 2 * i * N);
        out[i * 256 + LANE] = T(__builtin_sqrtf(-__builtin_logf(float(unsigned(state >> 40)) * 0x1p-24f)));
    }
}

template <typename T, int N> struct instances : instances<T, N - 1> {
    const void *kernels[6] = {(void *)multiply<T, N>, (void *)matrix_cores<T, N>, (void *)softmax<T, N>,
                              (void *)sort<T, N>,     (void *)sparse<T, N>,       (void *)noise<T, N>};
};
template <typename T> struct instances<T, 0> {};

template <typename... T> struct library : instances<T, 8>... {};

void *make_library() {
    static library<float, double, _Float16, __bf16, int, unsigned, long, short, unsigned char> all;
    return &all;
}

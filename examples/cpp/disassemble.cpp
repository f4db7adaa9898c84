// Prints the instructions of each kernel in a file.
//
//     cmake -S . -B build && cmake --build build
#include <cinttypes>
#include <cstdio>
#include <gfxdump/gfxdump.h>
#include <memory>
#include <vector>

static void show(const gfxd_image *image, const gfxd_kernel *kernel, gfxd_error *err) {
    const gfxd_isa *isa =
        gfxd_isa_for_target(gfxd_image_target(image), gfxd_kernel_get(kernel, GFXD_KERNEL_WAVE_SIZE));
    const uint64_t offset = gfxd_kernel_code_offset(kernel);
    if (!isa || offset == GFXD_UNKNOWN)
        return;
    std::vector<uint8_t> code(gfxd_kernel_get(kernel, GFXD_KERNEL_CODE_BYTES));
    if (!gfxd_image_read(image, offset, code.data(), code.size(), err))
        return;
    std::printf("%s, %s:\n", gfxd_image_target(image), gfxd_kernel_name(kernel));
    for (size_t at = 0, size = 0; at < code.size(); at += size ? size : 4) {
        char text[256];
        size = gfxd_disassemble(isa, &code[at], code.size() - at, text, sizeof text, nullptr);
        std::printf("  %" PRIx64 "  %s\n", gfxd_kernel_get(kernel, GFXD_KERNEL_ADDRESS) + at,
                    size ? text : "(no instruction)");
    }
}

static bool show_kernels(void *context, gfxd_image *image) noexcept {
    auto *err = static_cast<gfxd_error *>(context);
    const std::unique_ptr<gfxd_kernels, decltype(&gfxd_kernels_close)> kernels(gfxd_kernels_open(image, err),
                                                                               gfxd_kernels_close);
    for (size_t i = 0; kernels && i < gfxd_kernels_count(kernels.get()); i++)
        show(image, gfxd_kernels_at(kernels.get(), i), err);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)std::fputs("Usage: disassemble FILE\n", stderr);
        return 2;
    }
    gfxd_error err{};
    const std::unique_ptr<gfxd_input, decltype(&gfxd_input_close)> input(gfxd_input_open(argv[1], &err),
                                                                         gfxd_input_close);
    if (input)
        gfxd_input_walk(input.get(), show_kernels, &err, &err);
    if (err.what[0])
        (void)std::fprintf(stderr, "%s: %s\n", argv[1], err.what);
    return err.what[0] ? 2 : 0;
}

#include "reference.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void *(*create)(const char *triple, const char *processor, const char *features, void *info, int tag,
                       void *operand_callback, void *symbol_callback);
static size_t (*disassemble)(void *context, uint8_t *bytes, uint64_t size, uint64_t address, char *text,
                             size_t room);
static const char *chosen_processor, *chosen_features;
static void *context;
static sigjmp_buf escape;
static volatile sig_atomic_t inside;

/* LLVM crashes on some words. A crash anywhere else has its usual effect. */
static void on_crash(int number) {
    if (inside)
        siglongjmp(escape, 1);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static bool load(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static bool start_afresh(void) {
    context = create("amdgcn-amd-amdhsa", chosen_processor, chosen_features, NULL, 0, NULL, NULL);
    return context != NULL;
}

bool reference_open(const char *library_name, const char *processor, unsigned wave_size) {
    static const char *const parts[] = {"LLVMInitializeAMDGPUTargetInfo", "LLVMInitializeAMDGPUTargetMC",
                                        "LLVMInitializeAMDGPUDisassembler"};
    void *library = dlopen(library_name, RTLD_NOW);
    bool loaded = library && load(library, "LLVMCreateDisasmCPUFeatures", (void *)&create) &&
                  load(library, "LLVMDisasmInstruction", (void *)&disassemble);
    for (size_t i = 0; loaded && i < sizeof parts / sizeof *parts; i++) {
        void (*initialize)(void) = NULL;
        loaded = load(library, parts[i], (void *)&initialize);
        if (loaded)
            initialize();
    }
    if (!loaded) {
        (void)fprintf(stderr, "%s\n", dlerror());
        return false;
    }
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP};
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        (void)sigaction(crashes[i], &action, NULL);
    chosen_processor = processor;
    chosen_features = wave_size == 64 ? "+wavefrontsize64" : "";
    return start_afresh();
}

int reference_decode(uint8_t *bytes, size_t size, char *text, size_t room) {
    *text = '\0';
    if (sigsetjmp(escape, 0)) {
        inside = 0;
        (void)start_afresh();
        return REFERENCE_CRASHED;
    }
    inside = 1;
    const size_t taken = disassemble(context, bytes, size, 0, text, room);
    inside = 0;
    return (int)taken;
}

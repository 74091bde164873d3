// A stand-in for libOpenCL.so.1 with the faults of real drivers. It passes calls on to the system's loader,
// which must list PoCL with two devices. They pose as two GPUs of one name. FAULT chooses what goes wrong:
//
//   load-crash, load-hang        while the drivers load
//   list-crash, list-error       while a further driver lists its devices
//   direct3d                     a further driver, OpenCLOn12, lists the second card with more memory
//   start-crash, start-hang, start-error, wrong    on the first card
//   kernel-error, kernel-crash   on the first card, for the kernels whose names begin with KERNEL
//
// Whatever the fault, a build replaces the signal handlers as a recent LLVM does.
// Each process that loads the drivers adds a line to the file CALLS.
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name)) dlsym(dlopen("libreal.so", RTLD_LAZY), #name))

enum { PLATFORM_NAME = 0x902, TYPE = 0x1000, MEMORY = 0x101F, NAME = 0x102B, PLATFORM = 0x1031, GPU = 4 };
enum { NOT_AVAILABLE = -2, OUT_OF_HOST_MEMORY = -6, INVALID_DEVICE_TYPE = -31, INVALID_KERNEL = -48 };

static void *pocl, *cards[2], *further[1], *first_context;
static const int signals[] = {SIGSEGV, SIGXFSZ};
static struct sigaction javas[2];

static int is(const char *fault) { return !strcmp(getenv("FAULT"), fault); }

static void crash_or_hang(const char *crash, const char *hang) {
    if (is(crash)) *(volatile int *) 0 = 0;
    while (is(hang)) sleep(1);
}

static int answer(const void *value, size_t bytes, void *into, size_t *size) {
    if (into) memcpy(into, value, bytes);
    if (size) *size = bytes;
    return 0;
}

int clGetPlatformIDs(unsigned room, void **into, unsigned *count) {
    if (!pocl) {
        FILE *calls = fopen(getenv("CALLS"), "a");
        fputs("load\n", calls);
        fclose(calls);
        for (int i = 0; i < 2; i++) sigaction(signals[i], NULL, javas + i);
    }
    crash_or_hang("load-crash", "load-hang");
    REAL(clGetPlatformIDs)(1, &pocl, NULL);
    const int more = is("list-crash") || is("list-error") || is("direct3d");
    if (count) *count = 1 + more;
    if (into) into[0] = further, into[more] = pocl;
    return 0;
}

int clGetPlatformInfo(void *platform, unsigned key, size_t room, void *into, size_t *size) {
    if (platform != further) return REAL(clGetPlatformInfo)(platform, key, room, into, size);
    const char *name = is("direct3d") ? "OpenCLOn12" : "Faulty";
    return answer(name, strlen(name) + 1, into, size);
}

int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **into, unsigned *count) {
    // As Mesa does.
    if (type >> 32) return INVALID_DEVICE_TYPE;
    if (platform == further) crash_or_hang("list-crash", "list-hang");
    if (platform == further && is("list-error")) return OUT_OF_HOST_MEMORY;
    REAL(clGetDeviceIDs)(pocl, type, 2, cards, NULL);
    const unsigned listed = is("direct3d") ? 1 : 2;
    if (count) *count = listed;
    return answer(cards + (platform == further), listed * sizeof(void *), into, NULL);
}

int clGetDeviceInfo(void *device, unsigned key, size_t room, void *into, size_t *size) {
    const int layered = is("direct3d") && device == cards[1];
    const uint64_t gpu = GPU, memory = (1ULL + layered) << 30;
    const void *platform = layered ? further : pocl;
    switch (key) {
        case TYPE: return answer(&gpu, sizeof gpu, into, size);
        case MEMORY: return answer(&memory, sizeof memory, into, size);
        case NAME: return answer("Card", sizeof "Card", into, size);
        case PLATFORM: return answer(&platform, sizeof platform, into, size);
        default: return REAL(clGetDeviceInfo)(device, key, room, into, size);
    }
}

void *clCreateContext(void *properties, unsigned count, void **devices, void *notify, void *data, int *code) {
    first_context = NULL;
    if (devices[0] != cards[0]) return REAL(clCreateContext)(properties, count, devices, notify, data, code);
    crash_or_hang("start-crash", "start-hang");
    if (is("start-error")) return *code = NOT_AVAILABLE, NULL;
    return first_context = REAL(clCreateContext)(properties, count, devices, notify, data, code);
}

static void restore_and_raise_again(int number) {
    for (int i = 0; i < 2; i++) sigaction(signals[i], javas + i, NULL);
    raise(number);
}

int clBuildProgram(void *program, unsigned count, void *devices, const char *options, void *notify, void *data) {
    const int code = REAL(clBuildProgram)(program, count, devices, options, notify, data);
    const struct sigaction handler = {.sa_handler = restore_and_raise_again, .sa_flags = SA_NODEFER};
    for (int i = 0; i < 2; i++) sigaction(signals[i], &handler, NULL);
    return code;
}

void *clCreateKernel(void *program, const char *name, int *code) {
    const char *prefix = getenv("KERNEL");
    if (first_context && prefix && !strncmp(name, prefix, strlen(prefix))) {
        crash_or_hang("kernel-crash", "kernel-hang");
        if (is("kernel-error")) return *code = INVALID_KERNEL, NULL;
    }
    return REAL(clCreateKernel)(program, name, code);
}

int clEnqueueReadBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes, void *into,
                        unsigned waits, void *list, void *event) {
    const int code = REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, into, waits, list, event);
    if (first_context && is("wrong")) *(char *) into ^= 1;
    return code;
}

// What only Windows has: its headers and data model, its unwinder, its guarded stack, and the DLL in windows_dll.c.

#include <float.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (printf("line %d: error: %s\n", __LINE__, #__VA_ARGS__), exit(1)))
#define NOINLINE __attribute__((noinline))

_Static_assert(sizeof(long) == 4 && LONG_MAX == INT32_MAX && sizeof(size_t) == 8 && sizeof L"a" == 4, "LLP64");
_Static_assert(DECIMAL_DIG == 21 && _MCW_RC && PATH_MAX == 260 && LDBL_MANT_DIG == 64 && sizeof(CONTEXT) == 1232 && sizeof(DCB) == 28, "MinGW's types");
_Static_assert(sizeof(struct { char a : 1; int b : 1; short c; }) == 12, "Microsoft's bit-fields");
struct point { int x, y; };
_Static_assert(offsetof(struct { int tag; struct point; }, y) == 8, "a named structure as an anonymous member");

__declspec(dllimport) int exported_data, exported_function(int);
extern int also_exported[2];
__declspec(selectany) int shared_by_name = 3;

static jmp_buf buffer;
static volatile double source = 1.5;
static void (*volatile action)(void);

// Each of these keeps values in saved registers of both kinds around a call, in a frame of another shape.
#define AROUND(call) \
    double a = source, b = source * 2, c = source * 3; \
    long long d = source, e = source * 4, f = source * 6, g = source * 8; \
    call; \
    CHECK(a + b + c == 9 && d + e + f + g == 28)

NOINLINE static void plain(void) { AROUND(action()); }
NOINLINE static void large(void) { volatile char room[600000]; room[0] = 1; AROUND(plain()); CHECK(room[0] == 1); }
NOINLINE static void growing(int size) { volatile char room[size]; room[0] = 2; AROUND(large()); CHECK(room[0] == 2); }
NOINLINE static void variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    AROUND(growing(va_arg(list, double)));
    va_end(list);
}

static void leave(void) { longjmp(buffer, 1); }
NOINLINE static void jumping(void) {
    action = leave;
    if (!setjmp(buffer)) variadic(1, 50000.0), exit(2);
}

static int frames;
static DWORD64 outermost;

// Walks the frames by their tables up to `walking`, whose saved registers must then be as it left them.
static void walk(void) {
    CONTEXT context;
    RtlCaptureContext(&context);
    for (frames = 0; context.Rip != outermost; frames++) {
        DWORD64 base, frame;
        void *data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);
        CHECK(entry);
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context.Rip, entry, &context, &data, &frame, NULL);
    }
    CHECK(context.Rbx == 101 && context.Rsi == 102 && context.Rdi == 103);
    CHECK(context.Xmm6.Low == 104 && context.Xmm7.Low == 105);
}

NOINLINE static void walking(void) {
    action = walk;
    outermost = (DWORD64)__builtin_return_address(0);
    AROUND(variadic(1, 100.0));
}

NOINLINE static void call_with_known_registers(void (*function)(void)) {
    __asm__ volatile("mov $104, %%ebx; movq %%rbx, %%xmm6; inc %%ebx; movq %%rbx, %%xmm7\n"
                     "mov $101, %%ebx; mov $102, %%esi; mov $103, %%edi; call *%0"
                     : "+a"(function) :
                     : "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3",
                       "xmm4", "xmm5", "xmm6", "xmm7", "memory");
    CHECK(frames == 6);
}

static _Thread_local int own = 10;
static DWORD WINAPI in_thread(void *counter) {
    InterlockedIncrement(counter);
    return ++own;
}

int main(void) {
    CHECK(exported_data == 4 && exported_function(2) == 6 && also_exported[1] == 8 && shared_by_name == 3);
    AROUND(jumping());
    call_with_known_registers(walking);

    LONG counter = 0;
    DWORD result;
    own = 20;
    HANDLE thread = CreateThread(NULL, 0, in_thread, &counter, 0, NULL);
    CHECK(WaitForSingleObject(thread, INFINITE) == 0 && GetExitCodeThread(thread, &result));
    MemoryBarrier();
    YieldProcessor();
    CHECK(result == 11 && own == 20 && counter == 1 && __rdtsc() != 0);

    char text[40];
    snprintf(text, sizeof text, "%ls %g %d %g %Lg", L"wide", source, 2, 3.5, sqrtl(16));
    CHECK(strcmp(text, "wide 1.5 2 3.5 4") == 0);
}

// What start-up owes a program: data, zeros, constructors, thread-local variables, a heap,
// floating point, and code that runs from RAM.
#include "../programs/check.h"
#include <stdlib.h>
#include <string.h>

static volatile int initialized = 42, zeroed;
static volatile char odd[3] = {1, 2, 3};
static volatile int in_own_section __attribute__((section(".settings"))) = 7;
static volatile int far_apart __attribute__((section(".table"), aligned(64))) = 8;
static volatile int kept __attribute__((section(".noinit")));
static __thread volatile int own = 5, own_zero;
static int steps;

void SystemInit(void) {
    steps = initialized;
}

__attribute__((constructor)) static void construct(void) {
    steps += steps == 42;
}

__attribute__((section(".ramfunc"), noinline)) static int from_ram(int number) {
    return abs(number) + (int)strlen(OPAQUE((const char *)"abc"));
}

int main(void) {
    extern char __data_start[], __data_end[], __bss_start[], __bss_end[];
    CHECK(initialized == 42 && zeroed == 0 && odd[2] == 3 && in_own_section == 7 && far_apart == 8);
    CHECK(steps == 43 && own == 5 && own_zero == 0);
    CHECK((size_t)&kept < (size_t)__bss_start || (size_t)&kept >= (size_t)__bss_end);
    CHECK((size_t)from_ram >= (size_t)__data_start && (size_t)from_ram < (size_t)__data_end);
    CHECK(from_ram(OPAQUE(-2)) == 5);
    CHECK(OPAQUE(1.5f) * 3 == 4.5f && OPAQUE(1.0) / 4 == 0.25);
    CHECK(malloc(100) && !malloc(OPAQUE(1u << 30)));
}

// options: --target=x86_64-elf
// The library for a bare machine under a project written for newlib and a scheduler: its hooks, its
// locks and an errno for each thread. Only _exit asks Linux for anything.
#include <errno.h>

static char heap[16000];
static int heap_depth, stream_depth, thread, errors[2];

_Noreturn void _exit(int status) {
    for (;;)
        __asm__ volatile("syscall" : : "a"(231), "D"(status) : "rcx", "r11");
}

#define CHECK(condition) ((condition) ? (void)0 : _exit(__LINE__))

// <errno.h> alone brings ptrdiff_t and size_t.
void *_sbrk(ptrdiff_t increment) {
    static size_t used = 3;
    CHECK(heap_depth == 1);
    if (used + increment > sizeof heap)
        return (void *)-1;
    used += increment;
    return heap + used - increment;
}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/lock.h>
#include <sys/types.h>

_Static_assert(sizeof(__uint16_t) == 2 && sizeof(uint32_t) == 4, "these need no <stdint.h>");

static char console[100];

// Weak, as vendors write it.
__attribute__((weak)) int _write(int descriptor, char *bytes, int count) {
    CHECK(descriptor == 1 && stream_depth > 0);
    strncat(console, bytes, count);
    return count;
}

int _read(int descriptor, char *bytes, int count) {
    CHECK(descriptor == 0 && count >= 4 && stream_depth > 0);
    memcpy(bytes, "42 \n", 4);
    return 4;
}

void __malloc_lock(struct _reent *unused) {
    CHECK(heap_depth++ == 0);
}

void __malloc_unlock(struct _reent *unused) {
    CHECK(--heap_depth == 0);
}

void __stdio_lock(void) {
    stream_depth++;
}

void __stdio_unlock(void) {
    CHECK(--stream_depth >= 0);
}

int *__errno_location(void) {
    return &errors[thread];
}

// Each block is filled with its own number. Once all are free, the heap is in one piece again.
static void churn_heap(void) {
    enum { BLOCKS = 40 };
    static char *blocks[BLOCKS];
    static size_t sizes[BLOCKS];
    for (unsigned round = 0, state = 1; round < 30000; round++) {
        state = state * 1664525 + 1013904223;
        size_t which = (state >> 8) % BLOCKS, size = 1 + (state >> 16) % 200, alignment = 1 << round % 8;
        size_t kept = sizes[which];
        if (state >> 31) {
            blocks[which] = realloc(blocks[which], size);
            kept = kept < size ? kept : size;
        }
        for (size_t i = 0; i < kept; i++)
            CHECK(blocks[which][i] == (char)which);
        if (!(state >> 31)) {
            free(blocks[which]);
            blocks[which] = aligned_alloc(alignment, size);
            CHECK((size_t)blocks[which] % alignment == 0);
        }
        CHECK(blocks[which] && (size_t)blocks[which] % 16 == 0);
        memset(blocks[which], which, sizes[which] = size);
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    CHECK(realloc(malloc(9000), sizeof heap - 64) != NULL);
}

int main(void) {
    int answer;
    CHECK(scanf("%d", &answer) == 1 && getchar() == ' ');
    CHECK(printf("%d\n", answer) == 3 && puts("a") >= 0 && putchar('\n') == '\n');
    CHECK(fwrite("b", 1, 1, stdout) == 1 && fflush(stdout) == 0);
    CHECK(strcmp(console, "42\na\n\nb") == 0 && stream_depth == 0);
    churn_heap();
    thread = 1;
    CHECK(!malloc(100) && errors[1] == ENOMEM && !fopen("file", "r") && errors[1] == ENOSYS && !errors[0]);
}

// A library that is used in every way that needs a loader.

#include <stdlib.h>
#include <string.h>

int counter = 40, table[3] = {1, 2, 3};
_Thread_local int per_thread = 5;
static _Thread_local int own_per_thread = 6, other_per_thread;
_Thread_local __attribute__((tls_model("initial-exec"))) int quick_per_thread = 7;
__attribute__((visibility("hidden"))) int hidden = 8;
static int was_constructed;

__attribute__((constructor)) static void construct(void) {
    was_constructed = 1;
}

// The program has one too.
int replaceable(void) {
    return 1;
}

__attribute__((visibility("protected"))) int protected_function(void) {
    return hidden;
}

int from_program(void);
extern int absent(void) __attribute__((weak));

static const char *const words[] = {"zero", "one" + 1};
size_t (*const measure)(const char *) = strlen;
int *const into_table = &table[2];

int count(void) {
    return ++counter;
}

void *address_of_count(void) {
    return count;
}

int choice(void) {
    return replaceable();
}

int thread_sum(void) {
    return per_thread++ + own_per_thread++ + other_per_thread++ + quick_per_thread++;
}

int everything(int index) {
    __int128 wide = (__int128)index << 70;
    return was_constructed + measure(words[index]) + *into_table + protected_function() + from_program()
        + (absent ? absent() : 0) + (int)(wide / (wide / 4 + index - 1));
}

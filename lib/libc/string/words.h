// Working on memory a word at a time.
#pragma once

#include <string.h>

typedef size_t __attribute__((may_alias)) Word;

// Whether addresses that are combined with | are all aligned.
static inline int are_aligned(size_t addresses) {
    return addresses % sizeof(Word) == 0;
}

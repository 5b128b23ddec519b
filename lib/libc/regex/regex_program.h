// What regcomp makes of a pattern for regexec: instructions for a machine that backtracks.
#pragma once

#include <ctype.h>
#include <regex.h>

enum operation {
    BYTE,
    SET,        // Takes a member of the set with this index.
    SAME_AS,    // Takes again what the group with this number took.
    ASSERT,     // The argument is a letter of a boundary: ^ $ ` ' < > b B.
    SAVE,       // Notes the position, in twice a group's number as it starts and in the next as it ends.
    JUMP,       // Distances count from the instruction itself, so that a stretch of them can be moved and copied.
    GO_OR_SKIP, // Tries the next instruction, and then the one at this distance.
    LOOP_OR_GO, // Tries them the other way round.
    MATCH,
};

struct instruction {
    enum operation operation;
    int argument;
    int choice; // Numbers the instructions that have two ways on.
};

struct set {
    unsigned char bits[32];
};

struct __regex {
    struct instruction *code;
    struct set *sets;
    int length, set_count, choice_count, refers_back;
};

static inline int has_member(const struct set *set, unsigned char byte) {
    return set->bits[byte / 8] >> byte % 8 & 1;
}

static inline int is_in_word(int byte) {
    return isalnum(byte) || byte == '_';
}

// Finding the leftmost, longest match of a compiled expression.
//
// The machine tries every way in turn, greedy ones first, and keeps the first of the longest. It notes each choice that
// it has met at each position, since nothing new can follow a second time. That bounds the work by the product of the
// two lengths. With back-references the past does matter, so a note lasts only while its choice is being tried, which
// still ends loops that take nothing.

#include "regex_program.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// What to do on the way back.
struct step_back {
    enum { RETRY, RESTORE, FORGET } kind;
    int index; // Of an instruction, a saved position or a choice.
    int position;
};

struct machine {
    const regex_t *regex;
    const char *text;
    int first, end, flags, is_out_of_memory;
    regoff_t *saved, *best; // As SAVE numbers them.
    struct step_back *trail;
    size_t trail_length, trail_capacity;
    unsigned char *met;
    size_t met_rows;
};

static int push(struct machine *machine, struct step_back step) {
    if (machine->trail_length == machine->trail_capacity) {
        size_t capacity = 2 * machine->trail_capacity + 32;
        struct step_back *trail = reallocarray(machine->trail, capacity, sizeof step);
        if (!trail)
            return machine->is_out_of_memory = 1, 0;
        machine->trail = trail, machine->trail_capacity = capacity;
    }
    machine->trail[machine->trail_length++] = step;
    return 1;
}

// Each position has a row of bits, one for each choice.
static size_t row_size(const struct machine *machine) {
    return (machine->regex->__program->choice_count + 7U) / 8;
}

static unsigned char *note_of(const struct machine *machine, int choice, int position) {
    return machine->met + (position - machine->first) * row_size(machine) + choice / 8;
}

static int is_first_meeting(struct machine *machine, int choice, int position) {
    size_t rows = position - machine->first + 1U;
    if (rows > machine->met_rows) {
        unsigned char *met = reallocarray(machine->met, rows + 16, 2 * row_size(machine));
        if (!met)
            return machine->is_out_of_memory = 1, 0;
        rows = 2 * (rows + 16);
        memset(met + machine->met_rows * row_size(machine), 0, (rows - machine->met_rows) * row_size(machine));
        machine->met = met, machine->met_rows = rows;
    }
    unsigned char *note = note_of(machine, choice, position), bit = 1 << choice % 8;
    if (*note & bit)
        return 0;
    *note |= bit;
    return !machine->regex->__program->refers_back || push(machine, (struct step_back){FORGET, choice, position});
}

static int is_at_boundary(const struct machine *machine, char boundary, int position) {
    int before = position > 0 ? (unsigned char)machine->text[position - 1] : -1;
    int after = position < machine->end ? (unsigned char)machine->text[position] : -1;
    int has_lines = machine->regex->__flags & REG_NEWLINE;
    switch (boundary) {
    case '^': return before < 0 ? !(machine->flags & REG_NOTBOL) : before == '\n' && has_lines;
    case '$': return after < 0 ? !(machine->flags & REG_NOTEOL) : after == '\n' && has_lines;
    case '`': return before < 0;
    case '\'': return after < 0;
    case '<': return !is_in_word(before) && is_in_word(after);
    case '>': return is_in_word(before) && !is_in_word(after);
    default: return (is_in_word(before) != is_in_word(after)) == (boundary == 'b');
    }
}

static int take_again(const struct machine *machine, int group, int *position) {
    int start = machine->saved[2 * group], length = machine->saved[2 * group + 1] - start;
    if (start < 0 || length < 0 || length > machine->end - *position)
        return 0;
    const char *earlier = machine->text + start, *here = machine->text + *position;
    *position += length;
    return (machine->regex->__flags & REG_ICASE ? strncasecmp(earlier, here, length) : memcmp(earlier, here, length)) == 0;
}

// Goes on for as long as instructions succeed. Gives the end of the match that it finds, or -1.
static int run_forwards(struct machine *machine, int index, int position) {
    const struct __regex *program = machine->regex->__program;
    for (int succeeds = 1; succeeds;) {
        const struct instruction *step = &program->code[index++];
        int argument = step->argument, target = index - 1 + argument;
        switch (step->operation) {
        case BYTE: succeeds = position < machine->end && (unsigned char)machine->text[position++] == argument; break;
        case SET: succeeds = position < machine->end && has_member(&program->sets[argument], machine->text[position++]); break;
        case SAME_AS: succeeds = take_again(machine, argument, &position); break;
        case ASSERT: succeeds = is_at_boundary(machine, argument, position); break;
        case JUMP: index = target; break;
        case SAVE:
            succeeds = push(machine, (struct step_back){RESTORE, argument, machine->saved[argument]});
            machine->saved[argument] = position;
            break;
        case GO_OR_SKIP:
        case LOOP_OR_GO:
            succeeds = is_first_meeting(machine, step->choice, position) &&
                       push(machine, (struct step_back){RETRY, step->operation == GO_OR_SKIP ? target : index, position});
            index = step->operation == GO_OR_SKIP ? index : target;
            break;
        case MATCH: return position;
        }
    }
    return -1;
}

// Leaves the longest match from `start` in `best`, or the first if any will do.
static void try_at(struct machine *machine, int start, size_t saved_count, int any_will_do) {
    for (struct step_back step = {RETRY, 0, start}; !machine->is_out_of_memory; step = machine->trail[--machine->trail_length]) {
        if (step.kind == RESTORE) {
            machine->saved[step.index] = step.position;
        } else if (step.kind == FORGET) {
            *note_of(machine, step.index, step.position) &= ~(1 << step.index % 8);
        } else {
            int end = run_forwards(machine, step.index, step.position);
            if (end > machine->best[1]) {
                memcpy(machine->best, machine->saved, saved_count * sizeof *machine->best);
                machine->best[0] = start, machine->best[1] = end;
                if (any_will_do || end == machine->end)
                    return;
            }
        }
        if (machine->trail_length == 0)
            return;
    }
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *matches, int flags) {
    size_t end = flags & REG_STARTEND ? (size_t)matches->rm_eo : strlen(text), saved_count = 2 * (regex->re_nsub + 1);
    regoff_t *saved = end < __INT_MAX__ ? reallocarray(NULL, saved_count, 2 * sizeof *saved) : NULL;
    if (!saved)
        return REG_ESPACE;
    memset(saved, -1, 2 * saved_count * sizeof *saved);
    struct machine machine = {
        .regex = regex, .text = text, .first = flags & REG_STARTEND ? matches->rm_so : 0, .end = end, .flags = flags,
        .saved = saved, .best = saved + saved_count,
    };
    count = regex->__flags & REG_NOSUB ? 0 : count;
    for (int start = machine.first; start <= machine.end && machine.best[1] < 0; start++)
        try_at(&machine, start, saved_count, count == 0);
    int error = machine.is_out_of_memory ? REG_ESPACE : machine.best[1] < 0 ? REG_NOMATCH : 0;
    for (size_t i = 0; !error && i < count; i++)
        matches[i] = i <= regex->re_nsub ? (regmatch_t){machine.best[2 * i], machine.best[2 * i + 1]} : (regmatch_t){-1, -1};
    free(machine.trail);
    free(machine.met);
    free(saved);
    return error;
}

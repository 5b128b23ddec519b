// options: -Wall -Wextra
#include <stdlib.h>
enum colour { RED, GREEN };
int effect(int);
void fill(int *);
static const int always = 1;

int never_set(void) { int n; return n; }                            // warns
int summed(int count) { int sum; while (count--) sum += count; return sum; } // warns
int one_branch(int c) { int n; if (c) n = 1; return n; }            // warns
int one_case(int c) { int n; switch (c) { case 1: n = 1; break; default: break; } return n; } // warns
int skipped(int c) { int n; if (c && (n = effect(c))) effect(0); return n; } // warns
int both(int c) { int n; if (c) n = 1; else n = 2; return n; }
int correlated(int c) { int n; if (c) n = 1; effect(0); return c ? n : 0; }
int by_address(void) { int n; fill(&n); return n; }
int by_asm(void) { int n; __asm__("" : "=r"(n)); return n; }
int in_loop(int c) { int n; for (int i = 0; i < c; i++) { if (i) effect(n); n = i; } return 0; }
int exits(int c) { int n; if (c) n = 1; else abort(); return n; }
int all_cases(enum colour c) { int n; switch (c) { case RED: n = 1; break; case GREEN: n = 2; } return n; }
int constant(void) { int n; if (always) n = 1; return n; }
int guarded(int c) { int n; if (c && (n = effect(c))) return n; (void)n; return sizeof n; }

int falls_off(int c) { if (c) return 1; }                           // warns
int loops(void) { for (;;) effect(0); }
int spins(void) { while (1) if (effect(0)) return 1; }
int dies(int c) { if (c) return 1; exit(1); }
int cannot(int c) { if (c) return 1; __builtin_unreachable(); }
int jumps(int c) { again: if (effect(c)) return 1; goto again; }
int main(void) {}
_Noreturn void returns(int c) { if (c) abort(); }                   // warns
_Noreturn void stays(void) { do effect(0); while (1); }
int endless(int n) { return endless(n - 1) + 1; }                   // warns
int ends(int n) { return n ? ends(n - 1) : 0; }
int *dangling(void) { int array[2] = {0}; return array + 1; }       // warns
int *lasting(int *p) { static int n; return p ? &p[1] : &n; }

int cases(int n) {
    switch (n) {
    case 0:
        n++;
    case 1:                                                         // warns
        n++;
        /* FALLTHRU */
    case 2:
        n++;
        __attribute__((fallthrough));
    case 3:
    case 4:
        if (n) return 1; else return 2;
    case 5:
        abort();
    case 6:
        if (effect(n)) break;
    case 7:                                                         // warns
        n++;
    default:
        break;
    }
    return n;
}

void colours(enum colour c) {
    switch (c) { case RED: break; }                                 // warns
    switch (c) { case RED: case GREEN: case 7: break; }             // warns
    switch (c) { case RED: default: break; }
    switch ((int)c) { case RED: break; }
}

struct packet { char head[2]; char tail[1]; };
int bounds(struct packet *p) {
    int array[4] = {0}, *end = &array[4];
    if (sizeof array > 100) return array[30];
    effect(array[4]);                                               // warns
    effect(p->head[-1]);                                            // warns
    return p->tail[5] + end[-1] + array[3];
}

void layout(int a, int b) {
    if (a);                                                         // warns
    if (a) effect(1); else;                                         // warns
    if (a) ; else effect(1);
    while (effect(a));
    if (a) if (b) effect(1); else effect(2);                        // warns
    if (a) { if (b) effect(1); else effect(2); }
    if (a)
        effect(1);
        effect(2);                                                  // warns
    for (; a < b; a++)
        effect(1);
        effect(2);                                                  // warns
    if (a)
        effect(1);
    effect(2);
}

#define COMMENTED case 1: n++; /* fall through */ case 2: n++;
#define ONCE_COMMENTED case 4: n++; /* fall through */ case 5: n++; case 6: n++;
#define LAST case 8: n++;
#define NESTED case 7: n++; /* fall through */ LAST
int cases_in_macros(int n) {
    switch (n) { COMMENTED }
    switch (n) { NESTED }
    switch (n) { ONCE_COMMENTED }                                   // warns
    return n;
}

int coroutine(int n) {
    switch (n) {
    default:
        for (n = 0; n < 9; n++) {
        case 1:
            effect(n);
        case 2:
            effect(n);
        }
    }
    return n;
}

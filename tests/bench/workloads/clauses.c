// PicoSAT solves random problems with three literals in each clause, of which about half have a solution.
#include "picosat.h"
#include "workload.h"

enum { VARIABLES = 90, CLAUSES = 383 };

int main(void) {
    static signed char answers[4 * TURNS][VARIABLES];
    for (int turn = 0; turn < 4 * TURNS; turn++) {
        PicoSAT *solver = picosat_init();
        for (int clause = 0; clause < CLAUSES; clause++) {
            for (int literal = 0; literal < 3; literal++) {
                int variable = 1 + draw() % VARIABLES;
                picosat_add(solver, draw() & 0x100 ? variable : -variable);
            }
            picosat_add(solver, 0);
        }
        if (picosat_sat(solver, -1) == PICOSAT_SATISFIABLE)
            for (int variable = 0; variable < VARIABLES; variable++)
                answers[turn][variable] = picosat_deref(solver, variable + 1);
        picosat_reset(solver);
    }
    report("answers", answers, sizeof answers);
    return 0;
}

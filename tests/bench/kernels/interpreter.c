// A scanner and a parser of expressions, and a stack machine that runs what they make.
#include "../workloads/workload.h"

enum operation { PUSH, LOAD, ADD, SUBTRACT, MULTIPLY, XOR, NEGATE, STORE, REPEAT, STOP };
enum kind { END, NUMBER, NAME, PUNCTUATOR };

struct parser {
    const char *text;
    size_t position, length;
    struct { enum kind kind; uint32_t value; } token;
    uint8_t code[4096];
    int size;
};

struct machine {
    const uint8_t *code;
    int counter, top;
    uint32_t stack[64], variables[32];
};

static int peek(const struct parser *p) {
    return p->position < p->length ? p->text[p->position] : -1;
}

static void advance(struct parser *p) {
    int c;
    while ((c = peek(p)) == ' ' || c == '\t' || c == '\n')
        p->position++;
    p->token.value = 0;
    if (c < 0) {
        p->token.kind = END;
    } else if (c >= '0' && c <= '9') {
        for (p->token.kind = NUMBER; (c = peek(p)) >= '0' && c <= '9'; p->position++)
            p->token.value = p->token.value * 10 + c - '0';
    } else if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') {
        for (p->token.kind = NAME; ((c = peek(p)) >= 'a' && c <= 'z') || c == '_'; p->position++)
            p->token.value = (p->token.value * 33 + c) % 31;
    } else {
        p->token.kind = PUNCTUATOR;
        p->token.value = p->text[p->position++];
    }
}

static void emit(struct parser *p, uint8_t byte) {
    REQUIRE(p->size < (int)sizeof p->code);
    p->code[p->size++] = byte;
}

static int accept(struct parser *p, char punctuator) {
    if (p->token.kind != PUNCTUATOR || p->token.value != (uint32_t)punctuator)
        return 0;
    advance(p);
    return 1;
}

static void sum(struct parser *p);

static void factor(struct parser *p) {
    if (accept(p, '-')) {
        factor(p), emit(p, NEGATE);
    } else if (accept(p, '(')) {
        sum(p), REQUIRE(accept(p, ')'));
    } else {
        emit(p, p->token.kind == NUMBER ? PUSH : LOAD), emit(p, p->token.value);
        advance(p);
    }
}

static void term(struct parser *p) {
    for (factor(p); accept(p, '*');)
        factor(p), emit(p, MULTIPLY);
}

static void sum(struct parser *p) {
    for (term(p);;) {
        int operation = accept(p, '+') ? ADD : accept(p, '-') ? SUBTRACT : accept(p, '^') ? XOR : STOP;
        if (operation == STOP)
            return;
        term(p), emit(p, operation);
    }
}

KERNEL void compile(struct parser *p) {
    p->position = p->size = 0;
    for (advance(p); p->token.kind == NAME;) {
        uint32_t variable = p->token.value;
        advance(p), REQUIRE(accept(p, '='));
        sum(p), emit(p, STORE), emit(p, variable);
        accept(p, ';');
    }
    emit(p, REPEAT), emit(p, STOP);
}

KERNEL void execute(struct machine *m, int turns) {
    for (m->counter = m->top = 0;;) {
        switch (m->code[m->counter++]) {
        case PUSH: m->stack[m->top++] = m->code[m->counter++]; break;
        case LOAD: m->stack[m->top++] = m->variables[m->code[m->counter++]]; break;
        case ADD: m->top--, m->stack[m->top - 1] += m->stack[m->top]; break;
        case SUBTRACT: m->top--, m->stack[m->top - 1] -= m->stack[m->top]; break;
        case MULTIPLY: m->top--, m->stack[m->top - 1] *= m->stack[m->top]; break;
        case XOR: m->top--, m->stack[m->top - 1] ^= m->stack[m->top]; break;
        case NEGATE: m->stack[m->top - 1] = -m->stack[m->top - 1]; break;
        case STORE: m->variables[m->code[m->counter++]] = m->stack[--m->top]; break;
        case REPEAT: m->counter = --turns > 0 ? 0 : m->counter; break;
        default: return;
        }
    }
}

int main(void) {
    static struct parser parser;
    static struct machine machine;
    parser.text = "speed = speed * 3 + (offset ^ 117) - -total;\n  offset = (speed - 12) * (total + 200) ^ count;\n"
                  "count = count + 1; total = total * 31 + speed * (offset - count * 7);\n";
    parser.length = strlen(parser.text);
    machine.code = parser.code;
    for (int turn = 0; turn < 100; turn++) {
        compile(&parser);
        execute(&machine, 8 + turn % 2);
    }
    report("variables", machine.variables, sizeof machine.variables);
    return 0;
}

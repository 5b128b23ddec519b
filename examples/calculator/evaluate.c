// Recursive descent: one function for each level of precedence.
#include "evaluate.h"

#include <math.h>
#include <stdlib.h>

struct parser {
    const char *next;
    bool failed;
};

static bool accept(struct parser *parser, char symbol) {
    while (*parser->next == ' ')
        parser->next++;
    if (*parser->next != symbol)
        return false;
    parser->next++;
    return true;
}

static double sum(struct parser *parser);

static double operand(struct parser *parser) {
    if (accept(parser, '(')) {
        double value = sum(parser);
        parser->failed |= !accept(parser, ')');
        return value;
    }
    char *end;
    double value = strtod(parser->next, &end);
    parser->failed |= end == parser->next;
    parser->next = end;
    return value;
}

static double power(struct parser *parser) {
    if (accept(parser, '-'))
        return -power(parser);
    double base = operand(parser);
    return accept(parser, '^') ? pow(base, power(parser)) : base;
}

static double product(struct parser *parser) {
    for (double value = power(parser);;) {
        if (accept(parser, '*'))
            value *= power(parser);
        else if (accept(parser, '/'))
            value /= power(parser);
        else
            return value;
    }
}

static double sum(struct parser *parser) {
    for (double value = product(parser);;) {
        if (accept(parser, '+'))
            value += product(parser);
        else if (accept(parser, '-'))
            value -= product(parser);
        else
            return value;
    }
}

bool evaluate(const char *text, double *value) {
    struct parser parser = {.next = text};
    *value = sum(&parser);
    return !parser.failed && accept(&parser, '\0');
}

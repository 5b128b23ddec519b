// Compiling a regular expression, basic or extended, by recursive descent. Instructions are written as the pattern is
// read, and an operator rewrites the stretch that its operand has left. After an error the rest counts as read.

#include "regex_program.h"
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { DEEPEST = 200, LONGEST = sizeof(int) > 2 ? 1L << 20 : 1 << 10, UNBOUNDED = -1 };

struct parser {
    const char *next;
    struct __regex *program;
    int flags, error, capacity, depth, group_count;
    unsigned closed_groups;
};

static int refuse(struct parser *parser, int error) {
    parser->error = parser->error ? parser->error : error;
    parser->next = "";
    return 0;
}

// How many characters the operator has here, or 0. Basic expressions spell most with a backslash.
static int operator_length(const struct parser *parser, char operator) {
    int is_escaped = !(parser->flags & REG_EXTENDED) && operator != '*';
    return (!is_escaped || *parser->next == '\\') && parser->next[is_escaped] == operator ? 1 + is_escaped : 0;
}

static int accept(struct parser *parser, char operator) {
    int length = operator_length(parser, operator);
    parser->next += length;
    return length;
}

static int lengthen(struct parser *parser, int count) {
    struct __regex *program = parser->program;
    if (parser->error || count > LONGEST - program->length)
        return refuse(parser, REG_ESPACE);
    if (program->length + count > parser->capacity) {
        parser->capacity = 2 * (program->length + count);
        struct instruction *code = reallocarray(program->code, parser->capacity, sizeof *code);
        if (!code)
            return refuse(parser, REG_ESPACE);
        program->code = code;
    }
    program->length += count;
    return 1;
}

static void insert(struct parser *parser, int at, enum operation operation, int argument) {
    if (!lengthen(parser, 1))
        return;
    struct instruction *place = parser->program->code + at;
    memmove(place + 1, place, (parser->program->length - 1 - at) * sizeof *place);
    *place = (struct instruction){operation, argument, 0};
}

static void emit(struct parser *parser, enum operation operation, int argument) {
    insert(parser, parser->program->length, operation, argument);
}

static void add_member(struct set *set, unsigned char byte) {
    set->bits[byte / 8] |= 1 << byte % 8;
}

// An inverted set has no newline where that divides the text.
static void emit_set(struct parser *parser, const struct set *members, int is_inverted) {
    struct __regex *program = parser->program;
    struct set *sets = reallocarray(program->sets, program->set_count + 1, sizeof *sets), set = {{0}};
    if (!sets) {
        refuse(parser, REG_ESPACE);
        return;
    }
    for (int byte = 0; byte < 256; byte++) {
        int twin = !(parser->flags & REG_ICASE) ? byte : isupper(byte) ? tolower(byte) : toupper(byte);
        int is_listed = has_member(members, byte) || has_member(members, twin);
        if (is_inverted ? !is_listed && !(byte == '\n' && (parser->flags & REG_NEWLINE)) : is_listed)
            add_member(&set, byte);
    }
    program->sets = sets;
    sets[program->set_count] = set;
    emit(parser, SET, program->set_count++);
}

static void emit_literal(struct parser *parser, unsigned char byte) {
    struct set set = {{0}};
    add_member(&set, byte);
    if ((parser->flags & REG_ICASE) && isalpha(byte))
        emit_set(parser, &set, 0);
    else
        emit(parser, BYTE, byte);
}

// Reads a byte, [.x.], [=x=] or [:class:]. Gives the byte of the first two, which may bound a range, and else -1.
static int bracket_element(struct parser *parser, struct set *set) {
    const char *text = parser->next;
    if (!*text)
        return refuse(parser, REG_EBRACK);
    if (text[0] != '[' || !text[1] || !strchr(".=:", text[1]))
        return (unsigned char)*parser->next++;
    const char *name = text + 2, *end = strstr(name, (char[]){text[1], ']', '\0'});
    if (!end)
        return refuse(parser, REG_EBRACK);
    parser->next = end + 2;
    if (text[1] != ':' && end != name + 1)
        return refuse(parser, REG_ECOLLATE);
    if (text[1] != ':')
        return text[1] == '.' ? (unsigned char)*name : (add_member(set, *name), -1);
    char copy[8] = "";
    wctype_t class = end - name < (int)sizeof copy ? wctype(memcpy(copy, name, end - name)) : 0;
    if (!class)
        return refuse(parser, REG_ECTYPE);
    for (int byte = 0; byte < 256; byte++) {
        if (iswctype(byte, class))
            add_member(set, byte);
    }
    return -1;
}

static int starts_range(const char *text) {
    return text[0] == '-' && text[1] && text[1] != ']';
}

static void bracket_expression(struct parser *parser) {
    struct set set = {{0}};
    int is_inverted = *parser->next == '^';
    parser->next += is_inverted;
    do {
        int first = bracket_element(parser, &set), last = first;
        if (starts_range(parser->next)) {
            parser->next++;
            last = bracket_element(parser, &set);
            if (first < 0 || last < first || starts_range(parser->next))
                refuse(parser, REG_ERANGE);
        }
        for (; first >= 0 && first <= last; first++)
            add_member(&set, first);
    } while (!parser->error && *parser->next != ']');
    parser->next += !parser->error;
    emit_set(parser, &set, is_inverted);
}

// Gives whether an operator may repeat it, as do the next two.
static int escape(struct parser *parser) {
    char letter = *parser->next++;
    if (!letter)
        return refuse(parser, REG_EESCAPE);
    if (strchr("`'<>bB", letter))
        return emit(parser, ASSERT, letter), 0;
    if (letter >= '1' && letter <= '9') {
        if (!(parser->closed_groups >> (letter - '0') & 1))
            return refuse(parser, REG_ESUBREG);
        parser->program->refers_back = 1;
        emit(parser, SAME_AS, letter - '0');
    } else if (strchr("wWsS", letter)) {
        struct set set = {{0}};
        for (int byte = 0; byte < 256; byte++) {
            if (!(tolower(letter) == 'w' ? is_in_word(byte) : isspace(byte)) == !islower(letter))
                add_member(&set, byte);
        }
        emit_set(parser, &set, 0);
    } else {
        emit_literal(parser, letter);
    }
    return 1;
}

static void alternatives(struct parser *parser);

static int group(struct parser *parser) {
    int number = ++parser->group_count;
    if (++parser->depth > DEEPEST)
        return refuse(parser, REG_ESPACE);
    emit(parser, SAVE, 2 * number);
    alternatives(parser);
    emit(parser, SAVE, 2 * number + 1);
    parser->depth--;
    parser->closed_groups |= number <= 9 ? 1 << number : 0;
    return accept(parser, ')') || refuse(parser, REG_EPAREN);
}

static int ends_branch(const struct parser *parser) {
    return !*parser->next || operator_length(parser, '|') || (parser->depth > 0 && operator_length(parser, ')'));
}

// In a basic expression, an operator that has nothing to work on mostly stands for itself.
static int atom(struct parser *parser, int starts_branch) {
    int is_extended = parser->flags & REG_EXTENDED;
    if (accept(parser, '('))
        return group(parser);
    if (operator_length(parser, '{') || (is_extended && strchr("*+?", *parser->next)))
        return refuse(parser, REG_BADRPT);
    if (!is_extended && operator_length(parser, ')'))
        return refuse(parser, REG_EPAREN);
    char byte = *parser->next++;
    if ((byte == '^' && (is_extended || starts_branch)) || (byte == '$' && (is_extended || ends_branch(parser))))
        return emit(parser, ASSERT, byte), 0;
    if (byte == '\\')
        return escape(parser);
    if (byte == '[')
        bracket_expression(parser);
    else if (byte == '.')
        emit_set(parser, &(struct set){{1}}, 1);
    else
        emit_literal(parser, byte);
    return 1;
}

// x{2,4} becomes x x (x x?)?, and x{2,} becomes x x+. x* is (x+)?, so that x may match nothing once.
static void repeat(struct parser *parser, int start, int least, int most) {
    struct __regex *program = parser->program;
    int size = program->length - start, copies = most != UNBOUNDED ? most : least > 0 ? least : 1;
    if (copies == 0) {
        program->length = start;
        return;
    }
    long long total = (long long)copies * size + (copies - least) + (most == UNBOUNDED);
    if (!lengthen(parser, total > LONGEST ? LONGEST + 1 : total - size))
        return;
    struct instruction *first = program->code + start, *end = program->code + program->length, *place = end;
    if (most == UNBOUNDED)
        *--place = (struct instruction){LOOP_OR_GO, -size, 0};
    while (copies-- > 0) {
        memmove(place -= size, first, size * sizeof *first);
        if (copies >= least) {
            place--;
            *place = (struct instruction){GO_OR_SKIP, end - place, 0};
        }
    }
}

static int bound(struct parser *parser, int otherwise) {
    if (!isdigit(*parser->next))
        return otherwise;
    unsigned long count = strtoul(parser->next, (char **)&parser->next, 10);
    return count > RE_DUP_MAX ? refuse(parser, REG_BADBR) : (int)count;
}

static void interval(struct parser *parser, int start) {
    const char *opening = parser->next;
    int least = bound(parser, 0), most = *parser->next == ',' ? (parser->next++, bound(parser, UNBOUNDED)) : least;
    int is_empty = parser->next == opening;
    if (!accept(parser, '}'))
        refuse(parser, strchr(parser->next, '}') ? REG_BADBR : REG_EBRACE);
    else if (is_empty || (most != UNBOUNDED && most < least))
        refuse(parser, REG_BADBR);
    else
        repeat(parser, start, least, most);
}

static void piece(struct parser *parser, int starts_branch) {
    int start = parser->program->length;
    if (!atom(parser, starts_branch))
        return;
    for (;;) {
        if (accept(parser, '*'))
            repeat(parser, start, 0, UNBOUNDED);
        else if (accept(parser, '+'))
            repeat(parser, start, 1, UNBOUNDED);
        else if (accept(parser, '?'))
            repeat(parser, start, 0, 1);
        else if (accept(parser, '{'))
            interval(parser, start);
        else
            return;
    }
}

// Each branch but the last ends in a jump to the end. Until that is known, it holds the place of the jump before it.
static void alternatives(struct parser *parser) {
    struct __regex *program = parser->program;
    int last_jump = -1;
    for (;;) {
        int start = program->length;
        for (int is_first = 1; !ends_branch(parser); is_first = 0)
            piece(parser, is_first);
        if (!accept(parser, '|'))
            break;
        insert(parser, start, GO_OR_SKIP, program->length + 2 - start);
        emit(parser, JUMP, last_jump);
        last_jump = program->length - 1;
    }
    for (int earlier; !parser->error && last_jump >= 0; last_jump = earlier) {
        earlier = program->code[last_jump].argument;
        program->code[last_jump].argument = program->length - last_jump;
    }
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
    struct __regex *program = calloc(1, sizeof *program);
    *regex = (regex_t){.__program = program, .__flags = flags};
    if (!program)
        return REG_ESPACE;
    struct parser parser = {.next = pattern, .program = program, .flags = flags};
    alternatives(&parser);
    emit(&parser, MATCH, 0);
    regex->re_nsub = parser.group_count;
    for (struct instruction *step = program->code; !parser.error && step->operation != MATCH; step++) {
        if (step->operation == GO_OR_SKIP || step->operation == LOOP_OR_GO)
            step->choice = program->choice_count++;
    }
    if (parser.error)
        regfree(regex);
    return parser.error;
}

void regfree(regex_t *regex) {
    if (regex->__program) {
        free(regex->__program->code);
        free(regex->__program->sets);
    }
    free(regex->__program);
    regex->__program = NULL;
}

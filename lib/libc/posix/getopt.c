// Command-line options.
//
// As in GNU's getopt, options may follow operands unless the specification starts with '+': each
// option is moved in front of the operands that it follows, so that those end up last. With '-',
// each operand is given in its place, as the argument of option 1.

#include <getopt.h>
#include <stdio.h>
#include <string.h>

char *optarg;
int optind = 1;
int opterr = 1;
int optopt;

// The letters that remain of a cluster such as -abc.
static char *cluster;

struct parser {
    int count;
    char **words;
    const char *letters;
    int is_quiet;
    int next; // The word after those consumed.
};

static int complain(const struct parser *parser, const char *problem, const char *name, int length) {
    if (opterr && !parser->is_quiet)
        fprintf(stderr, "%s: %s -- '%.*s'\n", parser->words[0], problem, length, name);
    return '?';
}

static int take_next_word(struct parser *parser, int option, const char *name, int length) {
    if (parser->next < parser->count) {
        optarg = parser->words[parser->next++];
        return option;
    }
    complain(parser, "option requires an argument", name, length);
    return parser->is_quiet ? ':' : '?';
}

static int parse_short(struct parser *parser) {
    char *letter = cluster++;
    const char *rule = *letter == ':' ? NULL : strchr(parser->letters, *letter);
    optopt = (unsigned char)*letter;
    if (!*cluster)
        cluster = NULL;
    if (!rule)
        return complain(parser, "invalid option", letter, 1);
    if (rule[1] != ':')
        return optopt;
    optarg = cluster;
    cluster = NULL;
    return optarg || rule[2] == ':' ? optopt : take_next_word(parser, optopt, letter, 1);
}

// Counts the options that a name stands for: one if it is whole, or starts only names that mean the same.
static int find_long(const char *name, const struct option *options, const struct option **match) {
    int length = strcspn(name, "="), matches = 0;
    for (const struct option *option = options; option->name; option++) {
        if (strncmp(option->name, name, length) != 0)
            continue;
        if (!option->name[length])
            return *match = option, 1;
        if (matches == 0)
            *match = option, matches = 1;
        matches += option->has_arg != (*match)->has_arg || option->flag != (*match)->flag || option->val != (*match)->val;
    }
    return matches;
}

static int parse_long(struct parser *parser, char *name, const struct option *options, int *index) {
    const struct option *match = NULL;
    int length = strcspn(name, "="), matches = find_long(name, options, &match);
    optopt = matches == 1 ? match->val : 0;
    if (matches != 1)
        return complain(parser, matches ? "ambiguous option" : "unrecognized option", name, length);
    if (name[length] && match->has_arg == no_argument)
        return complain(parser, "option takes no argument", name, length);
    optarg = name[length] ? name + length + 1 : NULL;
    int error = !optarg && match->has_arg == required_argument ? take_next_word(parser, 0, name, length) : 0;
    if (error)
        return error;
    if (index)
        *index = match - options;
    if (!match->flag)
        return match->val;
    *match->flag = match->val;
    return 0;
}

static int is_option(const char *word) {
    return word[0] == '-' && word[1];
}

// After one dash, a known letter is short if it stands alone or starts no long option.
static int is_long_after_one_dash(const char *name, const char *letters, const struct option *options) {
    const struct option *match;
    return !strchr(letters, *name) || (name[1] && find_long(name, options, &match));
}

static int next_option(int count, char *const words[], const char *letters, const struct option *options, int *index,
                       int one_dash_will_do) {
    if (optind == 0) {
        optind = 1;
        cluster = NULL;
    }
    if (*letters == '-' && optind < count && !is_option(words[optind]))
        return optarg = words[optind++], 1;
    int keeps_order = *letters == '+' || *letters == '-';
    letters += keeps_order;
    int first = optind;
    while (!keeps_order && first < count && !is_option(words[first]))
        first++;
    if (first >= count || !is_option(words[first]))
        return -1;

    struct parser parser = {count, (char **)words, letters, *letters == ':', first + 1};
    char *word = words[first];
    int result = -1;
    optarg = NULL;
    if (one_dash_will_do && word[1] != '-' && !cluster && is_long_after_one_dash(word + 1, letters, options)) {
        result = parse_long(&parser, word + 1, options, index);
    } else if (word[1] != '-' || (word[2] && !options)) {
        cluster = cluster ? cluster : word + 1;
        result = parse_short(&parser);
    } else if (word[2]) {
        result = parse_long(&parser, word + 2, options, index);
    }
    for (; !cluster && first < parser.next; first++, optind++) {
        word = words[first];
        if (first > optind) {
            memmove(&parser.words[optind + 1], &words[optind], (first - optind) * sizeof *words);
            parser.words[optind] = word;
        }
    }
    return result;
}

int getopt(int count, char *const words[], const char *letters) {
    return next_option(count, words, letters, NULL, NULL, 0);
}

int getopt_long(int count, char *const words[], const char *letters, const struct option *options, int *index) {
    return next_option(count, words, letters, options, index, 0);
}

int getopt_long_only(int count, char *const words[], const char *letters, const struct option *options, int *index) {
    return next_option(count, words, letters, options, index, 1);
}

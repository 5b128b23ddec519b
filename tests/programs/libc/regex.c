// Regular expressions, basic and extended: what they match, where their groups lie, and what is refused.
#include "support.h"
#include <regex.h>
#include <stdio.h>

enum { BASIC = 0, EXTENDED = REG_EXTENDED };

// The places of the match and of its groups, or "" if there is none.
static const char *found(int flags, const char *pattern, const char *text, int match_flags) {
    static char places[80];
    regex_t regex;
    regmatch_t matches[5];
    CHECK(regcomp(&regex, pattern, flags) == 0);
    int error = regexec(&regex, text, COUNT(matches), matches, match_flags);
    CHECK((error == 0 || error == REG_NOMATCH) && regexec(&regex, text, 0, NULL, match_flags) == error);
    char *end = strcpy(places, "");
    for (size_t i = 0; !error && i <= regex.re_nsub; i++)
        end += sprintf(end, "(%d,%d)", (int)matches[i].rm_so, (int)matches[i].rm_eo);
    CHECK(error || matches[COUNT(matches) - 1].rm_so == -1);
    regfree(&regex);
    return places;
}

#define FINDS(flags, pattern, text, places) CHECK_TEXT(found(flags, pattern, text, 0), places)

static void check_matches(void) {
    FINDS(EXTENDED, "a|ab|abc", "xabcd", "(1,4)");
    FINDS(EXTENDED, "([a-z]+)@([^.]*)\\.(com|org)?", "To: me@here.net", "(4,12)(4,6)(7,11)(-1,-1)");
    FINDS(EXTENDED, "(ab){2,3}c{,1}d{2,}e{0}", "abababddde", "(0,9)(4,6)");
    FINDS(EXTENDED, "(a*)*(a*)+b", "b", "(0,1)(0,0)(0,0)");
    FINDS(EXTENDED, "[]a-c[:digit:]-]+[[.x.]-z]", "d]-b7y", "(1,6)");
    FINDS(EXTENDED, "\\<\\w+\\>\\s\\b", "-- one two", "(3,7)");
    FINDS(EXTENDED | REG_ICASE, "Q[^a](b)\\1", "qAbb qcbB", "(5,9)(7,8)");
    FINDS(EXTENDED | REG_NEWLINE, "^b.*[^x]$", "a\nbcd\ne", "(2,5)");
    FINDS(EXTENDED, "^b|d$", "a\nbcd\ne", "");
    FINDS(BASIC, "*a+(^$)\\{2\\}", "*a+(^$))", "(0,8)");
    FINDS(BASIC, "^\\(.*\\)\\1$", "abcabc", "(0,6)(0,3)");
    FINDS(BASIC, "\\(a\\|b*\\)*c\\1", "abcb", "(0,4)(1,2)");
    CHECK_TEXT(found(BASIC, "^a\\|b$", "ab", REG_NOTBOL | REG_NOTEOL), "");

    // Plain backtracking would never finish.
    char many[101] = "";
    FINDS(EXTENDED, "(a|aa|a*)*b", memset(many, 'a', sizeof many - 1), "");

    regex_t regex;
    regmatch_t part = {1, 4};
    CHECK(regcomp(&regex, "b+$", EXTENDED) == 0 && regexec(&regex, "b\0bbb", 1, &part, REG_STARTEND) == 0);
    CHECK(part.rm_so == 2 && part.rm_eo == 4);
    regfree(&regex);
}

static void check_refusals(void) {
    static const struct {
        const char *pattern;
        int error;
    } faults[] = {
        {"(a", REG_EPAREN},    {"[a", REG_EBRACK},        {"a{1", REG_EBRACE},        {"a{2,1}", REG_BADBR},
        {"a\\", REG_EESCAPE},  {"(a\\1)", REG_ESUBREG},   {"[b-a]", REG_ERANGE},      {"+a", REG_BADRPT},
        {"[[:a:]]", REG_ECTYPE}, {"[[.ab.]]", REG_ECOLLATE}, {"(a{900}){30000}", REG_ESPACE},
    };
    regex_t regex;
    char text[6];
    for (size_t i = 0; i < COUNT(faults); i++) {
        CHECK(regcomp(&regex, faults[i].pattern, EXTENDED) == faults[i].error);
        CHECK(regerror(faults[i].error, &regex, text, sizeof text) > sizeof text && strlen(text) == 5);
    }
}

int main(void) {
    check_matches();
    check_refusals();
}

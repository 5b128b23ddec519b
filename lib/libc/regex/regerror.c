// The texts of regcomp's and regexec's errors.

#include "unused.h"
#include <regex.h>
#include <stdio.h>

static const char *text_of(int error) {
    switch (error) {
    case 0: return "Success";
    case REG_NOMATCH: return "No match";
    case REG_ECOLLATE: return "Unknown collating element";
    case REG_ECTYPE: return "Unknown character class";
    case REG_EESCAPE: return "Nothing follows the backslash";
    case REG_ESUBREG: return "Reference to a group that has not ended";
    case REG_EBRACK: return "Bracket is not closed";
    case REG_EPAREN: return "Parentheses do not match";
    case REG_EBRACE: return "Brace is not closed";
    case REG_BADBR: return "Invalid count in braces";
    case REG_ERANGE: return "Invalid range";
    case REG_ESPACE: return "Expression is too large, or memory has run out";
    case REG_BADRPT: return "Nothing to repeat";
    default: return "Invalid regular expression";
    }
}

size_t regerror(int error, UNUSED const regex_t *regex, char *text, size_t size) {
    return snprintf(text, size, "%s", text_of(error)) + 1;
}

// Matching a name against a pattern, byte by byte. Only the latest star is ever retried, since it can absorb
// whatever an earlier one could, so the time is at most the product of the lengths.

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <wctype.h>

static unsigned char take_literal(const char **pattern, int flags) {
    *pattern += **pattern == '\\' && (*pattern)[1] && !(flags & FNM_NOESCAPE);
    return *(*pattern)++;
}

// Passes over a class such as [:digit:], if one is next.
static wctype_t take_class(const char **pattern) {
    char name[8] = "";
    if (strncmp(*pattern, "[:", 2) != 0)
        return 0;
    size_t length = strcspn(*pattern + 2, ":");
    if (length >= sizeof name || strncmp(*pattern + 2 + length, ":]", 2) != 0)
        return 0;
    wctype_t class = wctype(memcpy(name, *pattern + 2, length));
    *pattern += class ? length + 4 : 0;
    return class;
}

static int is_within(int byte, int first, int last, int flags) {
    int twin = !(flags & FNM_CASEFOLD) ? byte : isupper(byte) ? tolower(byte) : toupper(byte);
    return (byte >= first && byte <= last) || (twin >= first && twin <= last);
}

// Passes over one element of the pattern. A bracket that is never closed stands for itself.
static int take_match(const char **pattern, unsigned char byte, int is_hidden, int flags) {
    const char *set = *pattern + 1;
    if (**pattern == '?')
        return ++*pattern, !is_hidden;
    if (**pattern == '[') {
        int is_inverted = *set == '!' || *set == '^', is_member = 0;
        for (const char *start = set += is_inverted; *set && (*set != ']' || set == start);) {
            wctype_t class = take_class(&set);
            int first = class ? 0 : take_literal(&set, flags), last = first;
            if (!class && set[0] == '-' && set[1] && set[1] != ']')
                set++, last = take_literal(&set, flags);
            is_member |= class ? iswctype(byte, class) != 0 : is_within(byte, first, last, flags);
        }
        if (*set)
            return *pattern = set + 1, is_member != is_inverted && !is_hidden;
    }
    int literal = take_literal(pattern, flags);
    return is_within(byte, literal, literal, flags);
}

// Whether wildcards may not match the byte.
static int is_hidden(const char *name, const char *byte, int flags) {
    int starts_name = byte == name || ((flags & FNM_PATHNAME) && byte[-1] == '/');
    return (*byte == '/' && (flags & FNM_PATHNAME)) || (*byte == '.' && (flags & FNM_PERIOD) && starts_name);
}

int fnmatch(const char *pattern, const char *name, int flags) {
    const char *byte = name, *after_star = NULL, *absorbed = NULL;
    while (*pattern || *byte) {
        if (*pattern == '*') {
            if (*byte == '.' && is_hidden(name, byte, flags))
                return FNM_NOMATCH;
            after_star = ++pattern, absorbed = byte;
        } else if (*pattern && *byte && take_match(&pattern, *byte, is_hidden(name, byte, flags), flags)) {
            byte++;
        } else if (after_star && *absorbed && !is_hidden(name, absorbed, flags)) {
            pattern = after_star, byte = ++absorbed;
        } else {
            return FNM_NOMATCH;
        }
    }
    return 0;
}

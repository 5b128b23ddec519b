// Cutting a string into tokens.

#include <string.h>

static char *cut(char **rest, const char *separators) {
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators)))
        *(*rest)++ = '\0';
    return token;
}

static char *next_token(char *text, const char *separators, char **rest) {
    if (!text && !(text = *rest))
        return NULL;
    *rest = text + strspn(text, separators);
    return **rest ? cut(rest, separators) : NULL;
}

char *strsep(char **rest, const char *separators) {
    return cut(rest, separators);
}

char *strtok_r(char *text, const char *separators, char **rest) {
    return next_token(text, separators, rest);
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return next_token(text, separators, &rest);
}

// Dates in the fixed form "Thu Jan  1 00:00:00 1970\n".

#include <time.h>

enum { TEXT_SIZE = 26 };

static char shared_text[TEXT_SIZE];

static char *describe(const struct tm *date, char *text) {
    return date && strftime(text, TEXT_SIZE, "%c\n", date) ? text : NULL;
}

char *asctime_r(const struct tm *date, char *text) {
    return describe(date, text);
}

char *asctime(const struct tm *date) {
    return describe(date, shared_text);
}

char *ctime_r(const time_t *time, char *text) {
    struct tm date;
    return describe(localtime_r(time, &date), text);
}

char *ctime(const time_t *time) {
    return describe(localtime(time), shared_text);
}

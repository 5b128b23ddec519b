// Reporting errno.

#include <errno.h>
#include <stdio.h>
#include <string.h>

void perror(const char *context) {
    const char *message = strerror(errno);
    if (context && *context) {
        fputs(context, stderr);
        fputs(": ", stderr);
    }
    fputs(message, stderr);
    fputc('\n', stderr);
}

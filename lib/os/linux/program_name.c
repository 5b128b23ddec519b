// The name that the program was started by, whole and without its folder.

#include "unused.h"
#include <string.h>

char *program_invocation_name = "";
char *program_invocation_short_name = "";

static __attribute__((constructor(101))) void note_name(UNUSED int count, char **words) {
    if (!words[0])
        return;
    char *slash = strrchr(words[0], '/');
    program_invocation_name = words[0];
    program_invocation_short_name = slash ? slash + 1 : words[0];
}

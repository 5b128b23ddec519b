// Reading the environment.

#include "os.h"
#include <stdlib.h>

char *getenv(const char *name) {
    for (char **entry = __environ; entry && *entry; entry++) {
        size_t length = 0;
        while (name[length] && name[length] == (*entry)[length])
            length++;
        if (!name[length] && (*entry)[length] == '=')
            return *entry + length + 1;
    }
    return NULL;
}

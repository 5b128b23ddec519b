// The crate's C, which prints through the system's library.
#include <stdio.h>

int native(int value) {
    return fprintf(stdout, "%d from EmbCC %d\n", value, __EMBCC__);
}

// Instructions that the program stores can be run.
#include "../programs/check.h"
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    enum { MOVE_TO_W0 = 0x52800000, RETURN = 0xd65f03c0 };
    unsigned *code = mmap(0, getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(code != MAP_FAILED && getpagesize() >= 4096);
    for (unsigned number = 1; number < 3; number++) {
        code[0] = MOVE_TO_W0 | number << 5, code[1] = RETURN;
        __builtin___clear_cache((char *)code, (char *)(code + 2));
        CHECK(((unsigned (*)(void))code)() == number);
    }
}

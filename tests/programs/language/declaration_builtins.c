// Builtins that know how something was declared: its attributes, and where its padding is.
#include "../check.h"
#include <string.h>

struct padded {
    char tag;
    struct {
        unsigned short low : 3, : 5, high : 4;
    } bits;
    char name[5];
    int last[1];
};

static int kept __attribute__((used, aligned(16)));
_Static_assert(__builtin_has_attribute(kept, used) && !__builtin_has_attribute(kept, weak), "");
_Static_assert(__builtin_has_attribute(kept, aligned(16)) && !__builtin_has_attribute(kept, aligned(8)), "");

static int copied __attribute__((copy(kept)));
_Static_assert(__builtin_has_attribute(copied, used) && __alignof__(copied) == 16, "");

int main(void) {
    struct padded padded[2];
    memset(padded, 0xff, sizeof padded);
    __builtin_clear_padding(&padded);
    CHECK(!memcmp(&padded[1], "\xff\0\7\xf\xff\xff\xff\xff\xff\0\0\0\xff\xff\xff\xff", 16));
}

// Compresses one block of text and expands it again.
#include "bzlib.h"
#include "workload.h"

static char text[60000], packed[sizeof text], unpacked[sizeof text];

void bz_internal_error(int code) {
    exit(code);
}

int main(void) {
    fill_with_text(text, sizeof text);
    unsigned packed_size = sizeof packed, unpacked_size = sizeof unpacked;
    REQUIRE(BZ2_bzBuffToBuffCompress(packed, &packed_size, text, sizeof text, 1, 0, 0) == BZ_OK);
    report("packed", packed, packed_size);
    REQUIRE(BZ2_bzBuffToBuffDecompress(unpacked, &unpacked_size, packed, packed_size, 0, 0) == BZ_OK);
    report("unpacked", unpacked, unpacked_size);
    return 0;
}

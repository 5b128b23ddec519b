// Compresses text quickly and well, and expands it again, with zlib's checksum and with gzip's.
#include "workload.h"
#include "zlib.h"

static unsigned char text[100000], packed[sizeof text], unpacked[sizeof text];

int main(void) {
    fill_with_text(text, sizeof text);
    for (int level = 1; level <= 6; level += 5) {
        uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
        REQUIRE(compress2(packed, &packed_size, text, sizeof text, level) == Z_OK);
        report("packed", packed, packed_size);
        for (int turn = 0; turn < 3; turn++) {
            REQUIRE(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
            printf("%08lx\n", crc32(0, unpacked, unpacked_size));
        }
    }
    return 0;
}

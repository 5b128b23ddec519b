// LZ4 compresses text into checked frames, quickly and well, and expands it again.
#include "lz4frame.h"
#include "workload.h"

static char text[100000], packed[sizeof text + 1000], unpacked[sizeof text];

static void there_and_back(int level, int turn) {
    LZ4F_preferences_t wishes = { .frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled, .compressionLevel = level };
    size_t packed_size = LZ4F_compressFrame(packed, sizeof packed, text, sizeof text, &wishes);
    REQUIRE(!LZ4F_isError(packed_size));
    if (turn == 0)
        report("packed", packed, packed_size);
    for (int copy = 0; copy < 3; copy++) {
        LZ4F_dctx *context;
        size_t read = packed_size, written = sizeof unpacked;
        REQUIRE(!LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)));
        REQUIRE(LZ4F_decompress(context, unpacked, &written, packed, &read, NULL) == 0 && written == sizeof text);
        LZ4F_freeDecompressionContext(context);
    }
}

int main(void) {
    fill_with_text(text, sizeof text);
    for (int turn = 0; turn < TURNS; turn++)
        for (int level = 0; level <= 4; level += 2)
            there_and_back(level, turn);
    report("unpacked", unpacked, sizeof unpacked);
    return 0;
}

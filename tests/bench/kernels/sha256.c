// SHA-256, with its rounds in a loop.
#include "../workloads/workload.h"

struct sha256 {
    uint32_t state[8];
    uint8_t block[64];
    size_t filled;
};

// Any constants cost the same.
static uint32_t constants[64];

static uint32_t rotate(uint32_t word, int count) {
    return word >> count | word << (32 - count);
}

static void transform(struct sha256 *hash) {
    uint32_t schedule[64];
    const uint8_t *bytes = hash->block;
    for (int i = 0; i < 16; i++)
        schedule[i] = (uint32_t)bytes[4 * i] << 24 | bytes[4 * i + 1] << 16 | bytes[4 * i + 2] << 8 | bytes[4 * i + 3];
    for (int i = 16; i < 64; i++) {
        uint32_t early = schedule[i - 15], late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + schedule[i - 7] + (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) +
                      (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
    }
    uint32_t *state = hash->state;
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int i = 0; i < 64; i++) {
        uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + schedule[i];
        uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

KERNEL void absorb(struct sha256 *hash, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash->block[hash->filled++] = bytes[i];
        if (hash->filled == 64) {
            transform(hash);
            hash->filled = 0;
        }
    }
}

int main(void) {
    static uint8_t message[1000];
    static struct sha256 hash;
    fill_with_noise(constants, sizeof constants);
    fill_with_noise(message, sizeof message);
    for (int turn = 0; turn < 20; turn++)
        absorb(&hash, message, sizeof message - turn);
    report("digest", hash.state, sizeof hash.state);
    return 0;
}

// Rounds of ciphers: one that works on bytes through a table, one on words in an array, and a Feistel network.
#include "../workloads/workload.h"

static uint8_t substitution[256], round_keys[176], message[1024];

static uint8_t times_two(uint8_t x) {
    return x << 1 ^ (x >> 7) * 0x1b;
}

KERNEL void encrypt_bytes(uint8_t state[4][4], const uint8_t *keys) {
    for (uint8_t round = 0; round < 10; round++) {
        for (uint8_t i = 0; i < 4; i++)
            for (uint8_t j = 0; j < 4; j++)
                state[i][j] = substitution[state[i][j] ^ keys[round * 16 + i * 4 + j]];
        for (int row = 1; row < 4; row++) {
            uint8_t old[4];
            for (int i = 0; i < 4; i++)
                old[i] = state[i][row];
            for (int i = 0; i < 4; i++)
                state[i][row] = old[(i + row) % 4];
        }
        for (int i = 0; i < 4; i++) {
            uint8_t *column = state[i], first = column[0], all = column[0] ^ column[1] ^ column[2] ^ column[3];
            column[0] ^= times_two(column[0] ^ column[1]) ^ all;
            column[1] ^= times_two(column[1] ^ column[2]) ^ all;
            column[2] ^= times_two(column[2] ^ column[3]) ^ all;
            column[3] ^= times_two(column[3] ^ first) ^ all;
        }
    }
}

#define MIX(a, b, d, count) (x[a] += x[b], x[d] ^= x[a], x[d] = x[d] << count | x[d] >> (32 - count))
#define QUARTER(a, b, c, d) (MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7))

KERNEL void encrypt_stream(uint32_t state[16], uint8_t *bytes, size_t size) {
    for (; size >= 64; size -= 64, bytes += 64, state[12]++) {
        uint32_t x[16];
        for (int i = 0; i < 16; i++)
            x[i] = state[i];
        for (int i = 0; i < 10; i++) {
            QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
            QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
        }
        for (int i = 0; i < 16; i++)
            x[i] += state[i];
        for (int i = 0; i < 64; i++)
            bytes[i] ^= ((uint8_t *)x)[i];
    }
}

KERNEL void encrypt_pair(uint32_t pair[2], const uint32_t key[4], unsigned rounds) {
    uint32_t left = pair[0], right = pair[1], sum = 0;
    for (unsigned i = 0; i < rounds; i++) {
        left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
        sum += 0x9e3779b9;
        right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
    }
    pair[0] = left, pair[1] = right;
}

int main(void) {
    static uint32_t state[16];
    fill_with_noise(substitution, sizeof substitution);
    fill_with_noise(round_keys, sizeof round_keys);
    fill_with_noise(state, sizeof state);
    for (size_t at = 0; at < sizeof message; at += 16)
        encrypt_bytes((void *)(message + at), round_keys);
    for (int turn = 0; turn < 12; turn++)
        encrypt_stream(state, message, sizeof message);
    for (int turn = 0; turn < 500; turn++)
        encrypt_pair(state + turn % 8, state + 12, 32 + turn % 2);
    report("message", message, sizeof message);
    report("state", state, sizeof state);
    return 0;
}

// Checksums and hashes, a bit, a byte and a word at a time, and arithmetic on long numbers.
#include "../workloads/workload.h"

static uint32_t table[256];

KERNEL uint16_t crc16_by_bits(const uint8_t *bytes, size_t size) {
    uint16_t crc = 0xffff;
    while (size--) {
        crc ^= *bytes++ << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    }
    return crc;
}

KERNEL uint32_t crc32_by_table(const uint8_t *bytes, int size) {
    uint32_t crc = ~0u;
    for (int i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 0xff] ^ crc >> 8;
    return ~crc;
}

KERNEL uint32_t fletcher(const uint8_t *bytes, size_t size) {
    uint16_t low = 0, high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + bytes[i]) % 255;
        high = (high + low) % 255;
    }
    return high << 8 | low;
}

KERNEL uint64_t hash_words(const uint8_t *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i + 4 <= size; i += 4) {
        uint32_t word = bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | (uint32_t)bytes[i + 3] << 24;
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash = hash << 31 | hash >> 33;
    }
    return hash;
}

KERNEL void multiply_long(uint32_t *product, const uint32_t *left, const uint32_t *right, int words) {
    for (int i = 0; i < 2 * words; i++)
        product[i] = 0;
    for (int i = 0; i < words; i++) {
        uint32_t carry = 0;
        for (int j = 0; j < words; j++) {
            uint64_t sum = (uint64_t)left[i] * right[j] + product[i + j] + carry;
            product[i + j] = sum;
            carry = sum >> 32;
        }
        product[i + words] = carry;
    }
}

int main(void) {
    static uint8_t message[2000];
    static uint32_t product[64];
    fill_with_noise(table, sizeof table);
    fill_with_noise(message, sizeof message);
    uint64_t sum = 0;
    for (int turn = 0; turn < 20; turn++) {
        sum += crc16_by_bits(message + turn, 200 + turn) + crc32_by_table(message, 1900 + turn);
        sum += fletcher(message + turn, 900 + turn) + hash_words(message + turn, 1900 + turn);
        multiply_long(product, table + turn, table + 99, 31 + turn % 2);
    }
    report("sum", &sum, sizeof sum);
    report("product", product, sizeof product);
    return 0;
}

/* Integers of which only some bytes matter, and constants that need a register, as an 8-bit machine meets them. */
#include <stdint.h>

#define APART __attribute__((noinline))

volatile uint8_t g_byte;
volatile uint16_t g_pair;
volatile uint32_t g_long;
uint8_t g_input[6] = { 1, 200, 3, 99, 0x80, 0 }, g_output[6];

APART void finished(void) { g_byte = 0; }

APART uint8_t narrows(uint32_t whole, uint16_t pair) {
    uint32_t sum = whole + 0x01020304;
    uint16_t mixed = pair ^ 0x5aa5;
    g_byte = (uint8_t)sum;
    uint32_t shifted = whole >> 9;
    g_byte = (uint8_t)mixed;
    uint16_t low = (uint8_t)shifted;
    g_pair = low;
    int32_t extended = (int8_t)pair;
    g_byte = (uint8_t)extended;
    return (uint8_t)(sum + mixed);
}

APART void copies(uint8_t *to, const uint8_t *from) {
    uint8_t count = 0;
    while (*from) {
        uint8_t byte = *from;
        from++;
        *to = byte;
        to++;
        count++;
    }
    g_byte = count;
}

APART uint16_t compares(uint16_t left, uint16_t right) {
    uint16_t difference = left - right;
    if (difference == 17)
        g_byte = 1;
    g_pair = 0x4321;
    uint16_t common = left & right;
    if (common == 0)
        g_byte = 2;
    g_byte = 3;
    if (left < 40)
        g_byte = 4;
    g_long = 0x11223344;
    g_byte = 5;
    return right;
}

APART uint32_t keeps(uint32_t whole, uint16_t pair, uint8_t way) {
    uint32_t key = 0x12345678;
    uint16_t next = pair + 1;
    key ^= whole;
    key += 0x55aa55aa;
    g_byte = narrows(key << 5, next);
    uint16_t high = key >> 16;
    uint8_t middle = (uint8_t)(key >> 8);
    g_pair = compares(high, middle);
    uint64_t wide = (uint64_t)whole << 16 | pair;
    g_byte = (uint8_t)(wide >> 24);
    if (way == 2)
        return key;
    g_byte = narrows(key, high);
    if (way == 3)
        return whole;
    return key + whole + next;
}

int main(void) {
    for (uint8_t way = 1; way < 4; way++) {
        g_long = keeps(0x89abcdef + way * (uint32_t)0x1357, 0x1234 * way, way);
        g_pair = compares(way * 17, way == 1 ? 0 : way * 8);
    }
    copies(g_output, g_input);
    finished();
    return 0;
}

// Text and frames: base 64, a stream of bits, a state machine that unpacks frames, and a formatter of numbers.
#include "../workloads/workload.h"

KERNEL size_t to_base64(char *out, const uint8_t *in, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t written = 0;
    for (size_t i = 0; i + 2 < size; i += 3) {
        uint32_t group = in[i] << 16 | in[i + 1] << 8 | in[i + 2];
        for (int shift = 18; shift >= 0; shift -= 6)
            out[written++] = digits[group >> shift & 63];
    }
    return written;
}

static int digit_value(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

KERNEL int from_base64(uint8_t *out, const char *in, size_t size) {
    int written = 0, bits = 0;
    for (uint32_t group = 0; size--;) {
        int value = digit_value(*in++);
        if (value < 0)
            return -1;
        group = group << 6 | value;
        if ((bits += 6) >= 8)
            out[written++] = group >> (bits -= 8);
    }
    return written;
}

struct reader {
    const uint8_t *next, *end;
    uint64_t bits;
    unsigned count;
};

static uint32_t read_bits(struct reader *r, unsigned count) {
    while (r->count < count) {
        r->bits |= (uint64_t)(r->next < r->end ? *r->next++ : 0xff) << r->count;
        r->count += 8;
    }
    uint32_t value = r->bits & ((1u << count) - 1);
    r->bits >>= count, r->count -= count;
    return value;
}

KERNEL uint32_t sum_codes(const uint8_t *bytes, size_t size) {
    struct reader reader = {bytes, bytes + size};
    uint32_t sum = 0;
    while (reader.next < reader.end) {
        unsigned length = 1;
        while (!read_bits(&reader, 1) && length < 20)
            length++;
        sum += read_bits(&reader, length + 3);
    }
    return sum;
}

struct link {
    enum { IDLE, LENGTH, PAYLOAD, ESCAPED, CHECK } state;
    uint8_t length, filled, check, payload[64];
    uint32_t good, bad;
};

KERNEL void on_frame(struct link *link, int is_good) {
    is_good ? link->good++ : link->bad++;
}

KERNEL int receive(struct link *link, uint8_t byte) {
    if (!link)
        return -1;
    switch (link->state) {
    case IDLE: link->state = byte & 1 ? LENGTH : IDLE; break;
    case LENGTH: link->length = byte % 64 + 1, link->filled = link->check = 0, link->state = PAYLOAD; break;
    case PAYLOAD:
        if (byte == 0x7d) {
            link->state = ESCAPED;
            break;
        }
        byte ^= 0x20;
        // fall through
    case ESCAPED:
        link->check += link->payload[link->filled++] = byte ^ 0x20;
        link->state = link->filled == link->length ? CHECK : PAYLOAD;
        break;
    case CHECK: on_frame(link, (link->check ^ byte) < 128), link->state = IDLE; return 1;
    }
    return 0;
}

KERNEL int format_number(char *out, long number, int width) {
    char digits[12];
    int count = 0, written = 0;
    unsigned long rest = number < 0 ? -number : number;
    do
        digits[count++] = '0' + rest % 10;
    while (rest /= 10);
    if (number < 0)
        digits[count++] = '-';
    while (width-- > count)
        out[written++] = ' ';
    while (count)
        out[written++] = digits[--count];
    return written;
}

int main(void) {
    static uint8_t message[1500], decoded[sizeof message];
    static char text[2100];
    static struct link link;
    fill_with_noise(message, sizeof message);
    uint32_t sum = 0;
    for (int turn = 0; turn < 8; turn++) {
        sum += from_base64(decoded, text, to_base64(text, message + turn, sizeof message - turn));
        sum += sum_codes(decoded, 400 + turn);
        for (size_t i = 0; i < sizeof message; i++)
            sum += receive(&link, message[i]);
        for (int i = 0; i < 200; i++)
            sum += format_number(text + 10 * i, (long)draw() - 5000000, 10);
    }
    printf("%lu %lu %lu\n", (unsigned long)sum, (unsigned long)link.good, (unsigned long)link.bad);
    report("text", text, 2000);
    return 0;
}

// Structures whose scalars are stored big-endian, by attribute and by pragma.
#include "../check.h"

#define HOLDS(object, bytes) (sizeof object == sizeof bytes - 1 && !__builtin_memcmp(&(union { __typeof__(object) whole; }){object}, bytes, sizeof object))

struct __attribute__((packed, scalar_storage_order("big-endian"))) header {
    unsigned char version : 4, length : 4;
    unsigned short flags : 3, offset : 13;
    int sequence;
    short ports[2];
    float ratio;
    struct {
        short native;
    } inner;
};

#pragma scalar_storage_order big-endian
struct wide {
    long long whole;
    float _Complex number;
    unsigned short text[4];
};
#pragma scalar_storage_order default

struct native {
    short value;
};

#define HEADER(seven) {4, 5, 2, 0x123, -2, {0x102, seven}, 1.0f, {0x304}}
#define HEADER_BYTES "\x45\x41\x23\xff\xff\xff\xfe\1\2\0\7\x3f\x80\0\0\4\3"
#define WIDE_BYTES "\0\0\0\0\0\0\1\2\x3f\x80\0\0\x40\0\0\0\0a\0b\0\0\0\0"

static struct header header = HEADER(7);
static struct wide wide = {0x102, 1.0f + 2.0if, u"ab"};
static struct native native = {0x102};

int main(void) {
    struct header constant = HEADER(7), computed = HEADER(OPAQUE(7));
    CHECK(HOLDS(header, HEADER_BYTES) && HOLDS(constant, HEADER_BYTES) && HOLDS(computed, HEADER_BYTES));
    struct wide local = {OPAQUE(0x102), wide.number, u"ab"};
    CHECK(HOLDS(wide, WIDE_BYTES) && HOLDS(local, WIDE_BYTES) && HOLDS(native, "\2\1"));
    CHECK(header.version == 4 && header.length == 5 && header.flags == 2 && header.offset == 0x123);
    CHECK(header.sequence == -2 && header.ports[OPAQUE(1)] == 7 && header.ratio == 1 && header.inner.native == 0x304);
    CHECK(wide.whole == 0x102 && __imag__ wide.number == 2 && wide.text[1] == 'b');

    header.length++;
    header.offset += 0x1000;
    header.sequence += 3;
    header.ports[OPAQUE(0)] = -256;
    header.ratio *= 2;
    CHECK(HOLDS(header, "\x46\x51\x23\0\0\0\1\xff\0\0\7\x40\0\0\0\4\3"));
    __typeof__(header.sequence) plain = header.sequence;
    CHECK(*(char *)&plain == 1);
}

// Internet addresses, in the network's byte order and as text.

#include "characters.h"
#include "os.h"
#include <arpa/inet.h>
#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT;
const struct in6_addr in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

uint16_t htons(uint16_t value) {
    return htobe16(value);
}

uint32_t htonl(uint32_t value) {
    return htobe32(value);
}

uint16_t ntohs(uint16_t value) {
    return be16toh(value);
}

uint32_t ntohl(uint32_t value) {
    return be32toh(value);
}

// Gives how many digits there were, up to one more than any part of an address has.
static int read_digits(const char **text, unsigned base, unsigned *value) {
    int count = 0;
    for (*value = 0; digit_value(**text) < base && count < 5; count++)
        *value = *value * base + digit_value(*(*text)++);
    return count;
}

static int parse_version_4(const char *text, uint8_t *bytes) {
    for (int i = 0; i < 4; i++) {
        unsigned value, starts_with_zero = *text == '0';
        int count = read_digits(&text, 10, &value);
        if (count == 0 || value > 255 || (starts_with_zero && count > 1) || *text++ != (i < 3 ? '.' : '\0'))
            return 0;
        bytes[i] = value;
    }
    return 1;
}

static int parse_version_6(const char *text, uint8_t *bytes) {
    int used = 0, gap = -1;
    if (text[0] == ':' && text[1] == ':')
        gap = 0, text += 2;
    while (*text) {
        if (used <= 12 && parse_version_4(text, bytes + used)) {
            used += 4;
            break;
        }
        unsigned value;
        int count = read_digits(&text, 16, &value);
        if (count == 0 || count > 4 || used == 16 || (*text && (*text++ != ':' || !*text)))
            return 0;
        bytes[used++] = value >> 8;
        bytes[used++] = value;
        if (*text == ':' && gap < 0)
            gap = used, text++;
    }
    if (gap < 0 || used == 16)
        return gap < 0 && used == 16;
    memmove(bytes + 16 - (used - gap), bytes + gap, used - gap);
    memset(bytes + gap, 0, 16 - used);
    return 1;
}

int inet_pton(int family, const char *text, void *address) {
    if (family != AF_INET && family != AF_INET6)
        return __fail(EAFNOSUPPORT);
    uint8_t bytes[16];
    if (!(family == AF_INET ? parse_version_4 : parse_version_6)(text, bytes))
        return 0;
    memcpy(address, bytes, family == AF_INET ? 4 : 16);
    return 1;
}

static void show_version_4(char *text, const uint8_t *bytes) {
    sprintf(text, "%u.%u.%u.%u", bytes[0], bytes[1], bytes[2], bytes[3]);
}

// The first longest run of two or more zero groups is left out.
static void show_version_6(char *text, const uint8_t *bytes) {
    int gap = -1, gap_size = 2;
    for (int i = 0, run = 0; i < 16; i += 2) {
        run = bytes[i] || bytes[i + 1] ? 0 : run + 2;
        if (run > gap_size)
            gap = i + 2 - run, gap_size = run;
    }
    if (gap == 0 && gap_size == 10 && (bytes[10] & bytes[11]) == 0xff) {
        show_version_4(stpcpy(text, "::ffff:"), bytes + 12);
        return;
    }
    for (int i = 0; i < 16; i += i == gap ? gap_size : 2) {
        const char *separator = i == 0 || (gap >= 0 && i == gap + gap_size) ? "" : ":";
        text += i == gap ? sprintf(text, "::") : sprintf(text, "%s%x", separator, bytes[i] << 8 | bytes[i + 1]);
    }
}

const char *inet_ntop(int family, const void *address, char *text, socklen_t size) {
    char shown[INET6_ADDRSTRLEN];
    if (family != AF_INET && family != AF_INET6)
        return __fail(EAFNOSUPPORT), NULL;
    (family == AF_INET ? show_version_4 : show_version_6)(shown, address);
    return strlen(shown) < size ? strcpy(text, shown) : (__fail(ENOSPC), NULL);
}

// The old notation has up to four numbers in any of C's bases, and the last fills what is left.
int inet_aton(const char *text, struct in_addr *address) {
    uint32_t whole = 0;
    for (int bits = 32; digit_value(*text) < 10; bits -= 8, text++) {
        unsigned long part = strtoul(text, (char **)&text, 0);
        if (*text != '.') {
            address->s_addr = htonl(whole | part);
            return part >> bits == 0 && (!*text || is_space(*text));
        }
        if (part > 255 || bits == 8)
            break;
        whole |= part << (bits - 8);
    }
    return 0;
}

in_addr_t inet_addr(const char *text) {
    struct in_addr address;
    return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

char *inet_ntoa(struct in_addr address) {
    static char text[INET_ADDRSTRLEN];
    show_version_4(text, (const uint8_t *)&address);
    return text;
}

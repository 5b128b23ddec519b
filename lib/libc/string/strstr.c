// Finding a substring, in linear time and constant space.
//
// The needle is tried wherever its first byte occurs, while that costs no more than the distance covered. Then
// the two-way method of Crochemore and Perrin takes over: the needle is cut at a critical point, and the right
// part is matched first.

#include <string.h>

typedef const unsigned char Byte;

// What a try costs beyond the needle's length, and how much may be spent before anything is covered.
enum { COST_OF_TRY = 8, ALLOWANCE = 128 };

struct suffix {
    size_t start, period;
};

// The needle's greatest suffix, in the order of bytes or the reverse order.
static struct suffix greatest_suffix(Byte *needle, size_t length, int is_reversed) {
    struct suffix best = {0, 1};
    for (size_t rival = 1, matched = 0; rival + matched < length;) {
        int ours = needle[best.start + matched], theirs = needle[rival + matched];
        if (ours == theirs && ++matched < best.period)
            continue;
        if (ours == theirs) {
            rival += matched;
        } else if ((theirs < ours) != is_reversed) {
            rival += matched + 1;
            best.period = rival - best.start;
        } else {
            best = (struct suffix){rival++, 1};
        }
        matched = 0;
    }
    return best;
}

static Byte *search_two_way(Byte *text, Byte *last, Byte *needle, size_t length) {
    struct suffix cut = greatest_suffix(needle, length, 0), other = greatest_suffix(needle, length, 1);
    cut = other.start > cut.start ? other : cut;
    int is_periodic = memcmp(needle, needle + cut.period, cut.start) == 0;
    size_t longer_part = cut.start > length - cut.start ? cut.start : length - cut.start;
    for (size_t known = 0; text <= last;) { // The first `known` bytes match already.
        size_t at = cut.start > known ? cut.start : known;
        while (at < length && needle[at] == text[at])
            at++;
        if (at == length &&
            (cut.start <= known || memcmp(needle + known, text + known, cut.start - known) == 0))
            return text;
        text += at < length ? at - cut.start + 1 : is_periodic ? cut.period : longer_part + 1;
        known = at == length && is_periodic ? length - cut.period : 0;
    }
    return NULL;
}

static void *search(const void *haystack, size_t size, const void *needle, size_t length) {
    if (length == 0 || length > size)
        return length == 0 ? (void *)haystack : NULL;
    Byte *text = haystack, *last = text + (size - length), *bytes = needle;
    for (size_t spent = 0; (text = memchr(text, bytes[0], last + 1 - text)); text++, spent += length + COST_OF_TRY) {
        if (spent > ALLOWANCE + 2 * (size_t)(text - (Byte *)haystack))
            return (void *)search_two_way(text, last, bytes, length);
        if (text[length - 1] == bytes[length - 1] && memcmp(text, bytes, length) == 0)
            return (void *)text;
    }
    return NULL;
}

void *memmem(const void *haystack, size_t size, const void *needle, size_t length) {
    return search(haystack, size, needle, length);
}

// The haystack is measured in growing windows, so an early match does not pay for all of it.
char *strstr(const char *haystack, const char *needle) {
    size_t length = strlen(needle);
    for (size_t window = 2 * length + 128;; window += window / 2) {
        const char *end = memchr(haystack, '\0', window);
        char *found = search(haystack, end ? (size_t)(end - haystack) : window, needle, length);
        if (found || end)
            return found;
        haystack += window - length;
    }
}

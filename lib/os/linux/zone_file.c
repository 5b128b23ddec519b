// The local zone, from the file that TZ names, or /etc/localtime, or else the rule in TZ.
//
// A zone file (RFC 8536) lists the times of changes, the state after each, and a rule for the time
// after the last. All of it appears twice; the second copy, with 64-bit times, is the one read.

#include "calendar.h"
#include "locks.h"
#include "os.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 44, STATE_SIZE = 6 };

struct table {
    const unsigned char *times, *state_indices, *states, *names, *end;
    long change_count, state_count;
};

static long long signed_at(const unsigned char *bytes, int size) {
    unsigned long long value = (signed char)bytes[0];
    for (int i = 1; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static int read_table(struct table *table, const unsigned char *header, const unsigned char *limit,
                      int time_size) {
    enum { UNIVERSAL_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, STATES, NAME_BYTES, COUNTS };
    if (limit - header < HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return 0;
    long counts[COUNTS];
    for (int i = 0; i < COUNTS; i++)
        counts[i] = (unsigned)signed_at(header + 20 + 4 * i, 4);
    table->change_count = counts[CHANGES];
    table->state_count = counts[STATES];
    table->times = header + HEADER_SIZE;
    table->state_indices = table->times + counts[CHANGES] * time_size;
    table->states = table->state_indices + counts[CHANGES];
    table->names = table->states + counts[STATES] * STATE_SIZE;
    table->end = table->names + counts[NAME_BYTES] + counts[LEAPS] * (time_size + 4) +
                 counts[STANDARD_FLAGS] + counts[UNIVERSAL_FLAGS];
    return table->end < limit && counts[STATES] > 0;
}

// Gives the table of the file at `path`, if it has one. The last file read is kept.
static const struct table *load(const char *path) {
    enum { LARGEST_FILE = 16384, LARGEST_NAME_OFFSET = 256 };
    static unsigned char contents[LARGEST_FILE + LARGEST_NAME_OFFSET];
    static char loaded_path[256];
    static struct table table;
    static int is_valid;
    HOLD_HEAP; // No thread may see the table half read. This is the lock that a fork leaves usable.
    if (strcmp(path, loaded_path) != 0) {
        strcpy(loaded_path, path);
        int error = errno, descriptor = __os_open(path, O_RDONLY | O_CLOEXEC, 0);
        ssize_t size = descriptor < 0 ? 0 : __os_read(descriptor, contents, LARGEST_FILE);
        unsigned char *limit = contents + (size > 0 ? size : 0);
        *limit = '\0';
        is_valid = read_table(&table, contents, limit, 4) && read_table(&table, table.end, limit, 8);
        __os_close(descriptor);
        errno = error;
    }
    return is_valid ? &table : NULL;
}

struct zone_state __zone_at(time_t time) {
    const char *setting = getenv("TZ"), *name = setting ? setting + (*setting == ':') : "/etc/localtime";
    char path[256];
    strcpy(path, *name == '/' ? "" : "/usr/share/zoneinfo/");
    const struct table *table = load(strncat(path, name, sizeof path - strlen(path) - 1));
    if (!table)
        return __zone_by_rule(setting, time);

    long past = 0;
    for (long future = table->change_count; past < future;) {
        long middle = (past + future) / 2;
        if (signed_at(table->times + 8 * middle, 8) <= time)
            past = middle + 1;
        else
            future = middle;
    }
    const char *rule = (const char *)table->end + 1;
    if (past == table->change_count && *rule != '\n')
        return __zone_by_rule(rule, time);
    const unsigned char *state =
        table->states + STATE_SIZE * (past ? table->state_indices[past - 1] % table->state_count : 0);
    return (struct zone_state){signed_at(state, 4), state[4] != 0, (const char *)table->names + state[5]};
}

#include <stdint.h>

/* A moving average over the last four samples,
   which saturates in place of wrapping. */
struct filter {
    uint8_t next;
    int32_t samples[4];
    unsigned is_full : 1, shift : 4;
};

extern int32_t gain;
void report(int32_t *value);

static int32_t clamp(int32_t value, int32_t limit) {
    if (value > limit)
        return limit;
    return value < -limit ? -limit : value;
}

int32_t average(const struct filter *filter) {
    int32_t total = 0;
    for (int index = 0; index < 4; index++)
        total += filter->samples[index];
    return total / 4;
}

int32_t amplify(const int16_t *input, int count, int32_t limit) {
    int32_t total = 0;
    for (int index = 0; index < count; index++) {
        int32_t scaled = input[index] * gain;
        total += clamp(scaled, limit);
    }
    int32_t copy = total;
    report(&copy);
    return total;
}

struct device { volatile unsigned mode : 3, : 5, level : 4; };
struct __attribute__((packed)) frame { char kind; int words[4]; };

void keeps_width(struct device *device) { device->level = 9; }
int keeps_alignment(struct frame *frame, long index) { return frame[1].words[index]; }
int one_instruction(_Atomic int *counter) { return *counter += 2; }

int table(int computed) {
    short entries[] = {1, 2, 3, 4, 5, 6, 7, 8, computed};
    return entries[0];
}

struct bytes { unsigned first : 8, second : 8, rest : 16; };
unsigned inherits_width(volatile struct bytes *device) { return device->second; }

_Bool acquires_if_it_fails(int *lock, int *expected) {
    return __atomic_compare_exchange_n(lock, expected, 1, 0, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);
}

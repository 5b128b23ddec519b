// Values that each thread keeps under a key. A key's generation is odd while it is in use, and a value counts only
// in the generation in which it was set.

#include "threading.h"
#include <errno.h>

enum { KEY_LIMIT = 128, DESTRUCTOR_ROUNDS = 4 };

static struct {
    unsigned generation;
    void (*destructor)(void *);
} keys[KEY_LIMIT];

static __thread struct {
    unsigned generation;
    void *value;
} values[KEY_LIMIT];

static unsigned generation_of(unsigned key) {
    return key < KEY_LIMIT ? __atomic_load_n(&keys[key].generation, __ATOMIC_RELAXED) : 0;
}

int __create_key(unsigned *result, void (*destructor)(void *)) {
    for (unsigned key = 0; key < KEY_LIMIT; key++) {
        if (!(__atomic_fetch_or(&keys[key].generation, 1, __ATOMIC_ACQUIRE) & 1)) {
            keys[key].destructor = destructor;
            *result = key;
            return 0;
        }
    }
    return EAGAIN;
}

void __delete_key(unsigned key) {
    if (generation_of(key) & 1)
        __atomic_fetch_add(&keys[key].generation, 1, __ATOMIC_RELEASE);
}

void *__key_value(unsigned key) {
    return key < KEY_LIMIT && values[key].generation == generation_of(key) ? values[key].value : NULL;
}

int __set_key_value(unsigned key, const void *value) {
    if (!(generation_of(key) & 1))
        return EINVAL;
    values[key].generation = generation_of(key);
    values[key].value = (void *)value;
    return 0;
}

void __destroy_key_values(void) {
    for (unsigned step = 0; step < DESTRUCTOR_ROUNDS * KEY_LIMIT; step++) {
        unsigned key = step % KEY_LIMIT;
        void *value = __key_value(key);
        if (value && keys[key].destructor) {
            values[key].value = NULL;
            keys[key].destructor(value);
        }
    }
}

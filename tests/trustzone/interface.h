// What the secure program offers. Each side fills registers with SECRET, and the other must not find it.

enum { SECRET = 0x5ec5e75e, SECURE_RAM = 0x10100000, NON_SECURE_RAM = 0x28000000, NON_SECURE_SIZE = 0x10000 };

struct Padded {
    char letter;
    unsigned short low : 3, high : 6;
};

#if __ARM_FEATURE_CMSE & 2
#define ENTRY __attribute__((cmse_nonsecure_entry))
#else
#define ENTRY
#endif

ENTRY void fail(int line);
ENTRY int is_called_from_outside(void);
ENTRY void handle_secrets(void);
ENTRY struct Padded padded(void);
ENTRY long long combine(int, float, long long);
ENTRY double halve(double);
ENTRY int widen(signed char, unsigned short);
ENTRY int may_write(void *start, unsigned size);
ENTRY void call_back(void *inspect, void *scale, void *take_padded, void *give_narrow);

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__))

// The bits of `padded()`, with zero padding.
#define PADDED_BITS ('p' | 5 << 8 | 33 << 16)

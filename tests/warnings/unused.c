// options: -Wall -Wextra
#define UNUSED __attribute__((unused))
struct pair { int first, second; };
typedef int quiet_type[1] UNUSED;
int effect(void);
void release(int *);
int needed(void) __attribute__((warn_unused_result));

static int lonely;                      // warns
static const int lonely_constant = 1;   // warns
static void lonely_function(void) {}    // warns
static int kept __attribute__((used)), measured;
static inline void offered(void) {}
__attribute__((constructor)) static void started(void) {}

int variables(int parameter,            // warns
              int overwritten,          // warns
              int excused UNUSED, int cast, void (*callback)(int inner)) {
    int never;                          // warns
    int initialized = effect();         // warns
    int set;                            // warns
    int array[2];                       // warns
    struct pair record, stored;         // warns
    static int counter;                 // warns
    typedef int forgotten;              // warns
    typedef int remembered;
    remembered chained, sized, guarded __attribute__((cleanup(release))) = 0, *pointer = &kept;
    quiet_type quiet;
    overwritten = 1, set = 2;
    array[0] = record.first = 0;
    stored.second = 1;
    *pointer = chained = 3;
    (void)cast;
    callback(0);
    return sizeof sized + sizeof measured;
}

void labels(int n) {
nowhere:                                // warns
    if (n) goto used;
excused: UNUSED;
used:;
}

int values(int n, int *p, volatile int *device) {
    n;                                  // warns
    n == 1;                             // warns
    *p++;                               // warns
    effect() + 1;                       // warns
    n + 1, effect();                    // warns
    effect;                             // warns
    needed();                           // warns
    for (; n < 3; n + 1) {}             // warns
    *device;
    n && effect();
    n ? effect() : 0;
    (void)n;
    __atomic_add_fetch(p, 1, 0);
    if (needed()) effect();
    return ({ effect(); n; });
}

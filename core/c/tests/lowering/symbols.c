static inline const char *unused(void) { return "dropped"; }
static inline int late(void) { static int count; return count; }
static inline __attribute__((always_inline)) int early(void) { return 1; }
inline int foreign(void) { return 2; }

int caller(void) { return late() + early() + foreign(); }
const char *const shared[] = {"text", "text"};

extern int changed;
int *address = &changed;
extern int changed __attribute__((weak));

// options: -Wall -Wextra -Wshadow -Wstrict-prototypes -Wold-style-definition -Wmissing-prototypes -Wnested-externs -Wvla -Wundef
struct point { int x, y; };
struct line { struct point from, to; int old __attribute__((deprecated)); };
typedef int old_type __attribute__((deprecated));
enum { OLD __attribute__((deprecated)), NEW };
int retired(void) __attribute__((deprecated("use " "current")));
int total, current(int total);

int vague();                                    // warns
int unannounced(void) { return 0; }             // warns
static int ancient(n) int n; { return n; }      // warns
int grid[2][2] = {1, 2, 3, 4};                  // warns
struct point half = {1};                        // warns
struct point zero = {0}, named = {.y = 1}, points[2] = {{1, 2}}, zeros[2] = {0};

int current(int n) {
    int total = ancient(n);                     // warns
    { int n = total; total += n; }              // warns
    int values[n];                              // warns
    extern int elsewhere;                       // warns
    old_type value = 0;                         // warns
    struct line line = {0};
    total += retired();                         // warns
    total += line.old;                          // warns
    total += OLD;                               // warns
    { int current = NEW; total += current; }
    return total + elsewhere + value + (int)sizeof values;
}

#if UNKNOWN                                     // warns
#endif
#if defined UNKNOWN && UNKNOWN
#endif
/* one /* two */                                // warns
/* a path/with/slashes */
const int qualified(void);                      // warns
const int *pointing(void);
#pragma location = 0x2000                       // warns
#pragma pack()

// options: -Wall
#define QUIETLY(code) _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wparentheses\"") code _Pragma("GCC diagnostic pop")

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-variable"
static void quiet(void) { int n; }
#pragma GCC diagnostic pop
static void loud(void) {}               // warns

int grouped(int a, int b, int c) {
    QUIETLY(a = a || b && c;)
    return a || b && c;                 // warns
}

int before(int a, unsigned b) { return a < b; }
#pragma GCC diagnostic warning "-Wsign-compare"
int after(int a, unsigned b) { return a < b; } // warns
#pragma GCC diagnostic ignored "-Wlogical-op"
#pragma GCC diagnostic ignored "-Wno-such-thing" // warns
#pragma GCC diagnostic error "-Wunused-label"
void labelled(void) { here:; }          // warns

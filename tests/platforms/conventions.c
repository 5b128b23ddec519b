// Calls to and from the convention that is not the system's. Built once with -DCALLEE, and once without.

#include "../programs/check.h"

#ifdef _WIN32
#define OTHER __attribute__((sysv_abi))
#else
#define OTHER __attribute__((ms_abi))
#endif

struct small { float x, y; };
struct odd { char text[11]; };
typedef double usual_function(double);

OTHER double many(int, double, struct small, struct odd, float, long long, double);
OTHER struct odd by_memory(short, usual_function *);
OTHER __int128 wide(__int128, long double);
OTHER double last_call(usual_function *, double);

#ifdef CALLEE
OTHER double many(int a, double b, struct small c, struct odd d, float e, long long f, double g) {
    return a + b + c.y + d.text[10] + e + f + g;
}
OTHER struct odd by_memory(short index, usual_function *function) {
    volatile char room[index + 1];
    struct odd result = {0};
    room[index] = result.text[index] = function(20);
    return result;
}
OTHER __int128 wide(__int128 value, long double factor) { return value * (int)factor; }
OTHER double last_call(usual_function *function, double value) { return function(value); }
#else
static double destroy_registers(double value) {
    __asm__ volatile("xor %%esi, %%esi; xor %%edi, %%edi; xorps %%xmm6, %%xmm6; xorps %%xmm15, %%xmm15"
                     ::: "rsi", "rdi", "xmm6", "xmm15");
    return value + 1;
}

int main(void) {
    double kept = OPAQUE(2.5), more = OPAQUE(4.5);
    int a = OPAQUE(1), b = OPAQUE(2), c = OPAQUE(3), d = OPAQUE(4);
    CHECK(many(1, 2, (struct small){0, 4}, (struct odd){.text[10] = 8}, 16, 32, 64) == 127);
    CHECK(by_memory(9, destroy_registers).text[9] == 21);
    CHECK(wide((__int128)3 << 70, 5) == (__int128)15 << 70);
    OTHER double (*pointer)(usual_function *, double) = OPAQUE(&last_call);
    CHECK(pointer(destroy_registers, kept) == 3.5 && last_call(destroy_registers, more) == 5.5);
    CHECK(kept + more == 7 && a + b + c + d == 10);
}
#endif

// What a compiler is most likely to take from its host: the date, paths, the width of size_t, floating point and
// the order of a hash table.

#include <assert.h>
#include <stdio.h>

const char *const origin[] = {__FILE__, __BASE_FILE__, __DATE__, __TIME__, __TIMESTAMP__};

const unsigned long long wide[] = {
    0x123456789abcdef0 * 0xfedcba987ull, (1ull << 63) / 3, -(1ll << 40) >> 33, (unsigned long long)1e19,
#if __SIZEOF_POINTER__ == 8
    sizeof(char[0x100000001]), __builtin_offsetof(struct { char before[0x1fffffff0]; int after; }, after),
#endif
};

const long double extended[] = {0.1L, 1.0L / 3, 0x1.fffffffffffffp1023L, 1e-320};
const double special[] = {0.0 / 0.0, -__builtin_nan(""), 1e308 * 10, -0.0, 4.9406564584124654e-324 / 2};
const float rounded[] = {16777217, 0.1, 1.00000005960464477539062500001f, (float)0xffffffffffffffffull};

int many[] = {[40] = 1, [3] = 2, [17 ... 20] = 3};
int zebra, apple, mango, cherry, lemon;

int choose(long long key) {
    switch (key) {
    case 0x100000000: return zebra;
    case 0x200000000: return apple;
    case -0x100000000: return mango;
    case 0: case 1: case 2: case 5: return cherry;
    case 3: case 4: case 7 ... 9: return lemon;
    }
    return (int)(key % 0x100000007 + key / 10);
}

int main(void) {
    assert(choose(0x100000000) == 0);
    printf("%s %g %llx\n", origin[0], special[2], wide[0]);
    return 0;
}

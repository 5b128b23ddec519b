// What the checker and the constant evaluator must conclude. GCC accepts this file too.
#define IS(...) _Static_assert(__VA_ARGS__, "")
#define TYPE(expression, ...) IS(__builtin_types_compatible_p(__typeof__(expression), __VA_ARGS__))
#define OFFSET(type, member) __builtin_offsetof(type, member)

TYPE(2147483647, int); TYPE(2147483648, long); TYPE(0x80000000, unsigned); TYPE(1u, unsigned);
TYPE(0xffffffffffffffff, unsigned long); TYPE(1ll, long long); TYPE('a', int); TYPE(u'a', unsigned short);
TYPE(1.0f, float); TYPE(1.0L, long double); TYPE(2.0i, _Complex double); TYPE(2i, _Complex int);
TYPE("ab" "c", char[4]); TYPE("a" L"b", int[3]); TYPE(U"\u00e9", unsigned[2]); IS('\377' == -1);

IS(-1 > 0u); IS(-1L < 0u); IS(-1LL > 0ul); IS((unsigned char)300 == 44); IS((_Bool)0.5 == 1);
IS(-7 / 2 == -3 && -7 % 2 == -1); IS(-8 >> 1 == -4); IS(0xffffffffu + 1 == 0); IS(~0u >> 31 == 1);
IS(1 || 1 / 0.0); IS((0 ?: 3) == 3 && (2 ?: 3) == 2); IS((int)2.9 == 2 && (int)-2.9 == -2);
IS(0.1f != 0.1 && 0.1L != 0.1); IS((float)16777217 == 16777216); IS(0.0 == -0.0);
IS((unsigned __int128)-1 / 3 >> 120 == 0x55); IS((__int128)1 << 100 > 0); IS((__int128)-1 < 0ul);
IS(__real__ ((1 + 2i) * (3 + 4i)) == -5 && __imag__ ((1.0 + 2i) * (3 + 4i)) == 10); IS(~2i == -2i);

struct bits { unsigned narrow : 3, full : 32; unsigned long small : 20; _Bool flag : 1; } bits;
TYPE(+bits.narrow, int); TYPE(+bits.full, unsigned); TYPE(+bits.small, int); TYPE(-bits.flag, int);
TYPE(+(unsigned)bits.narrow, unsigned); TYPE(+(bits.narrow = 1), int); TYPE(+(0, bits.narrow), int);

const int *constant; volatile int *changing; void *untyped; int (*open)[], (*closed)[3];
TYPE(1 ? constant : changing, const volatile int *); TYPE(1 ? constant : untyped, const void *);
TYPE(1 ? constant : (void *)0, const int *); TYPE(1 ? 'a' : 1.0f, float); TYPE(constant - constant, long);
IS(sizeof *(1 ? open : closed) == 12); TYPE((char)1 << 1L, int); TYPE(&*closed, int (*)[3]);
IS(_Generic(*constant, int: 1, default: 0)); IS(_Generic("", char *: 1, const char *: 0));

int *(*(*nested)[2])(void); TYPE(***nested, int *(void)); typedef int row[3]; const row table[2];
TYPE(&table[0][0], const int *); void adjusted(row, int(void)); TYPE(adjusted, void(int *, int (*)(void)));
void marked(int (__attribute__((unused)) long)); TYPE(marked, void(int (*)(long)));
extern int grown[]; int grown[5]; extern int grown[]; IS(sizeof grown == 20);
int old(); int old(long); TYPE(old, int(long)); IS(!__builtin_types_compatible_p(int(), int(char)));

enum positive { ONE = 1 }; enum negative { MINUS = -1, ZERO }; enum wide { LARGE = 1L << 40, NEXT };
enum __attribute__((packed)) tight { TIGHT = 300 };
TYPE((enum positive)0, unsigned); TYPE((enum negative)0, int); TYPE(ONE, int); IS(ZERO == 0);
IS(sizeof(enum wide) == 8 && NEXT == (1L << 40) + 1); IS(sizeof(enum tight) == 2);

struct outer { char first; struct { short inner; union { long deep; char bytes[9]; }; }; int rest[]; };
IS(OFFSET(struct outer, deep) == 16 && OFFSET(struct outer, bytes[3]) == 19 && sizeof(struct outer) == 32);
char by_idiom[(unsigned long)&((struct outer *)0)->rest[1]]; IS(sizeof by_idiom == 36);
IS((char *)&((struct outer *)0)->inner - (char *)0 == 8); IS(sizeof(struct {}) == 0);

typedef long loose __attribute__((aligned(2))); typedef int byte __attribute__((mode(QI)));
IS(sizeof(struct { char a; loose b; }) == 10); TYPE((byte)0, signed char); IS(_Alignof(loose[2]) == 2);
_Alignas(32) char raised; IS(__alignof__(raised) == 32); IS(_Alignof(_Atomic struct { char c[8]; }) == 8);
typedef float four __attribute__((vector_size(16))); four lanes; IS(sizeof(lanes < 1) == 16); TYPE(lanes[1], float);
#pragma pack(push, 2)
struct two { char a; long b; };
#pragma pack(pop)
IS(sizeof(struct two) == 10 && sizeof(struct { char a; long b; }) == 16);

int sparse[] = {[9] = 1, 2, [3 ... 5] = 7}; int rows[][2] = {1, 2, 3}; char text[] = {"four"};
struct { char name[3]; int n; } named[] = {"ab", 1, "cd", 2, {"e"}};
IS(sizeof sparse == 44 && sizeof rows == 16 && sizeof text == 5 && sizeof named == 24);
IS(sizeof (int[]){1, 2, 3} == 12); short copy[] = (short[]){1, 2}; IS(sizeof copy == 4);

IS(__builtin_clz(1) == 31 && __builtin_ctzl(1L << 40) == 40 && __builtin_popcountll(-1) == 64);
IS(__builtin_ffs(0) == 0 && __builtin_ffs(8) == 4 && __builtin_clrsb(-1) == 31 && __builtin_parity(7) == 1);
IS(__builtin_bswap32(0x11223344) == 0x44332211 && __builtin_abs(-3) == 3 && __builtin_expect(5, 0) == 5);
IS(__builtin_isnan(__builtin_nan("")) && __builtin_isinf_sign(-__builtin_inf()) == -1);
IS(__builtin_fpclassify(0, 1, 2, 3, 4, 1e-310) == 3 && __builtin_isnormal(1e-310L) && __builtin_signbit(-0.0));
IS(__builtin_constant_p(1 + 2) && __builtin_constant_p("a")); IS(__builtin_classify_type(1.0) == 8);
TYPE(__builtin_choose_expr(0, 1, 'a' + 1L), long); TYPE(__builtin_strlen(""), unsigned long);
IS(__atomic_always_lock_free(4, 0) && !__atomic_always_lock_free(3, 0));

typedef int shadowed;
void scopes(int count, int matrix[count][count], struct local { char c[7]; } *parameter) {
    IS(sizeof(struct local) == 7 && sizeof(matrix + 0) == 8 && sizeof __func__ == 7);
    { char shadowed, next[sizeof shadowed + 1]; IS(sizeof next == 2); }
    for (shadowed shadowed = 0; shadowed < 1; shadowed++) { struct local; struct local { char c; }; }
    do; while (!sizeof(struct local { char c; })); IS(sizeof(struct local) == 7);
    shadowed: (shadowed)1;
    __auto_type inferred = parameter->c; TYPE(inferred, char *);
    TYPE(({ int n = 1; n + 1L; }), long); TYPE(({ if (count) count++; }), void);
    static void *targets[] = {&&shadowed}; static int distance = &&shadowed - &&other;
    other: switch (count) { case 1 ... 3: case sizeof(long): __attribute__((fallthrough)); default:; }
}

typedef int *same_mode __attribute__((mode(DI))); TYPE((same_mode)0, int *);
struct inner_alignment { char c; int *__attribute__((aligned(16))) *a; int (__attribute__((aligned(16))) *b); };
struct lowered { char c; int *__attribute__((aligned(2))) p; };
IS(sizeof(struct inner_alignment) == 24 && sizeof(struct lowered) == 10);
typedef struct later early __attribute__((aligned(2))); extern struct later again __attribute__((aligned(2)));
struct later { long l; } again; extern int anywhere __attribute__((aligned(1)));
IS(_Alignof(early) == 8 && __alignof__(again) == 8 && __alignof__(anywhere) == 1);
void own_alignment(void) { _Alignas(32) char self = sizeof(struct { IS(__alignof__(self) == 32); }); }

TYPE(+__imag__ bits.narrow, int); void in_braces(void) { TYPE(+({ bits.narrow; }), int); }
IS(sizeof(struct { int a : 3 __attribute__((mode(QI))); }) == 1);
IS(OFFSET(struct { char c; struct two pair[2]; }, pair->b) == 4);
typedef int raised_once __attribute__((aligned(32))); typedef int raised_once; IS(_Alignof(raised_once) == 32);
struct { int sign : 1; } one_bit; IS(__builtin_mul_overflow_p(-1, -1, one_bit.sign));
void unspecified(int (*a)[*], int (*b)[sizeof *a]); int varies; IS(sizeof(int (*)[varies]) == 8);
const int negative = -1; void never_reached(void) { if (negative > 0) { char array[negative]; } }
void expanded_in_place(void) { TYPE(__builtin_abs, int(int)); }

typedef int eight_lanes __attribute__((vector_size(32))); IS(sizeof(struct { char c; eight_lanes v; }) == 64);
typedef int roomy __attribute__((aligned(8))); IS(sizeof(struct { short s; roomy whole : 16; }) == 8);
IS(_Alignof(struct { loose whole : 64; }) == 8 && _Alignof(struct { loose part : 63; }) == 2);

typedef int roomy_row[2] __attribute__((aligned(64))); extern int declared_first[]; roomy_row declared_first;
roomy declared_last; extern int declared_last; IS(__alignof__(declared_first) == 64 && __alignof__(declared_last) == 8);

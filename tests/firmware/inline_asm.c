// Inline assembly as vendor headers and RTOS ports write it, in instructions that every processor has.
#include "../programs/check.h"

#ifdef __arm__
typedef unsigned long long u64;

__attribute__((naked)) static int triple(int value) {
    __asm__(".syntax unified\n lsls r1, r0, #1\n adds r0, r1\n bx lr");
}

// Naked functions with C in them, as reset and fault handlers are written.
static unsigned cleared[4] = {1, 2, 3, 4};

static void check_cleared(int a, int b, int c, int d, int e) {
    volatile int needs_a_frame[2] = {a + b + c, d + e};
    CHECK(!cleared[0] && !cleared[3] && needs_a_frame[0] == 6 && needs_a_frame[1] == 9);
    exit(0);
}

__attribute__((naked, optimize("O0"))) static void clear_and_finish(void) {
    for (unsigned *word = cleared; word < cleared + 4;) *word++ = 0;
    check_cleared(1, 2, 3, 4, 5);
}

NOINLINE static u64 add_wide(u64 left, u64 right) {
    __asm__(".syntax unified\n adds %Q0, %Q1\n adcs %R0, %H1" : "+l"(left) : "l"(right) : "cc");
    return left;
}

NOINLINE static void destroy_saved_registers(void) {
    __asm__ volatile("mov r4, %0\n mov r8, %0\n mov r11, %0\n mov lr, %0" ::"l"(0) : "r4", "r8", "r11", "lr");
}

NOINLINE static int is_zero(int value) {
    __asm__ goto("cmp %0, #0\n beq %l[zero]" ::"l"(value) : "cc" : zero);
    return 0;
zero:
    return 1;
}

NOINLINE static int has_equal_halves(u64 value) {
    __asm__ goto("cmp %Q0, %R0\n beq %l[equal]" ::"l"(value) : "cc" : equal);
    return 0;
equal:
    return 1;
}

int main(void) {
    CHECK(triple(14) == 42);
    CHECK(has_equal_halves(OPAQUE(0x500000005ULL)) && !has_equal_halves(OPAQUE(5ULL)));
    CHECK(add_wide(OPAQUE(0x1ffffffffULL), OPAQUE(0x200000001ULL)) == 0x400000000);
    CHECK(is_zero(OPAQUE(0)) && !is_zero(OPAQUE(3)));

    unsigned mask;
    __asm__ volatile("cpsid i\n mrs %0, primask\n cpsie i" : "=r"(mask)::"memory");
    CHECK(mask == 1);

    int word = 5, loaded, result;
    __asm__("ldr %0, %1" : "=l"(loaded) : "Q"(word));
    __asm__(".syntax unified\n adds %0, %2" : "=l"(result) : "0"(loaded), "I"(200) : "cc");
    CHECK(result == 205);
    __asm__("mov %0, %1" : "=l"(result) : "h"(1234567));
    CHECK(result == 1234567);

    register int kept __asm__("r8") = 77;
    __asm__ volatile("" : "+r"(kept));
    destroy_saved_registers();
    register int first __asm__("r0") = 8, second __asm__("r1") = 3;
    __asm__(".syntax unified\n subs r0, r1" : "+r"(first) : "r"(second) : "cc");
    CHECK(first == 5 && kept == 77);

    u64 wide;
    __asm__("mov %Q0, %R1\n mov %R0, %Q1" : "=&r"(wide) : "h"(OPAQUE(0x100000002ULL)) : "r0");
    __asm__("" : "=r"(wide) : "0"(wide + 1));
    CHECK(wide == 0x200000002);

#ifdef __GCC_ASM_FLAG_OUTPUTS__
    _Bool is_lower, is_equal;
    __asm__("cmp %2, %3" : "=@cclo"(is_lower), "=@cceq"(is_equal) : "r"(OPAQUE(1)), "r"(OPAQUE(2)));
    CHECK(is_lower && !is_equal);
#endif

#ifdef __ARM_FP
    float root;
    __asm__("vsqrt.f32 %0, %1" : "=t"(root) : "w"(OPAQUE(6.25f)));
    __asm__("mov %0, %1" : "=r"(result) : "r"(root));
    CHECK(root == 2.5f && result == 0x40200000);
#endif
    clear_and_finish();
}
#else
#if __riscv_xlen == 32
typedef unsigned long long Pair;
#else
typedef unsigned __int128 Pair;
#endif

// A template names only the lower register of a pair, so a register variable says where the upper one is.
NOINLINE static Pair swap_halves(Pair value) {
    register Pair pair __asm__("a2") = value;
    __asm__("mv t0, %0\n mv %0, a3\n mv a3, t0" : "+r"(pair)::"t0");
    return pair;
}

NOINLINE static Pair add_to_lower_half(Pair left, Pair right) {
    Pair sum;
    __asm__(".insn r OP, 0, 0, %0, %1, %2" : "=r"(sum) : "0"(left), "r"(right));
    return sum;
}

int main(void) {
    Pair upper = OPAQUE((Pair)1 << __riscv_xlen);
    CHECK(swap_halves(3 * upper + 5) == 5 * upper + 3);
    CHECK(add_to_lower_half(3 * upper + 5, 7 * upper + 1) == 3 * upper + 6);

    long result;
    __asm__("add %0, %1, %2\n addi %0, %0, %3" : "=r"(result) : "r"(OPAQUE(30L)), "r"(OPAQUE(10L)), "I"(2));
    CHECK(result == 42);
}
#endif

/* Uses each kind of relocation that GCC makes, and exits with the number of the first check that fails. */
extern char data_start[], data_end[], data_load[], tls_start[], stack_top[];
extern const unsigned __exidx_start[], __exidx_end[];
extern void absent(void) __attribute__((weak));

static volatile unsigned long long big = 1000000000000, seven = 7;
static volatile double half = 0.5;
static const char *volatile words[] = {"relocated", "located"};
#ifdef NO_TLS
#define __thread
#endif
__thread int first_local = 5;
__thread long long second_local = 6;

/* The block starts two words past the thread pointer. */
__attribute__((naked)) void *__aeabi_read_tp(void) { __asm__("ldr r0, =tls_start - 8; bx lr; .ltorg"); }
void __aeabi_unwind_cpp_pr0(void) {}
void __aeabi_unwind_cpp_pr1(void) {}

__attribute__((noipa)) int in_flash(int a, int b, int c, int d) { return a + 2 * b + 3 * c + 4 * d; }
__attribute__((noipa, section(".ramfunc"))) static int in_ram(int x) { return in_flash(x, 2, 3, 4) + 1; }
__attribute__((noipa, section(".early"))) int tail_call(int x) { return in_ram(x); }
static int (*volatile pointer)(int) = in_ram;

static int index_is_sorted(void) {
    unsigned last = 0;
    for (const unsigned *entry = __exidx_start; entry < __exidx_end; entry += 2) {
        unsigned function = (unsigned)entry + ((int)(*entry << 1) >> 1);
        if (function < last) return 0;
        last = function;
    }
    return last >= 0x20000000;
}

__attribute__((noipa)) static int check(void) {
    absent();
    if (absent) return 1;
    if (in_ram(1) != 31 || in_ram(2) != 32 || tail_call(3) != 33 || pointer(4) != 34) return 2;
    if (big / seven != 142857142857 || half * 3 != 1.5) return 3;
    if (words[0][2] != 'l' || words[1][0] != 'l') return 4;
    if (++first_local != 6 || ++second_local != 7) return 5;
    return index_is_sorted() ? 42 : 6;
}

void _start(void) {
    for (volatile char *to = data_start, *from = data_load; to < data_end;) *to++ = *from++;
#ifdef __ARM_FP
    *(volatile unsigned *)0xe000ed88 = 15 << 20;
#endif
    volatile int request[2];
    request[0] = 0x20026, request[1] = check();
    register int operation __asm__("r0") = 0x20;
    register volatile int *argument __asm__("r1") = request;
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(argument) : "memory");
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top, _start};

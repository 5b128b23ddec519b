// Memory, registers and clocks, in a program that declares no capability.

#include "kernel.h"

#define HEAP ((char *)0x600000000000)

static void heap(void) {
    EXPECT(CALL(SBRK, 0), HEAP);
    EXPECT(CALL(SBRK, -1), -ENOMEM);
    EXPECT(CALL(SBRK, (1 << 30) + 1), -ENOMEM);
    EXPECT(CALL(SBRK, 100), HEAP);
    // It can hold code: mov $42, %eax; ret.
    memcpy(HEAP, "\xb8\x2a\0\0\0\xc3", 6);
    EXPECT(((int (*)(void))HEAP)(), 42);
    // Pages stay, with their contents, when the break retreats.
    EXPECT(CALL(SBRK, -100), HEAP + 100);
    EXPECT(CALL(SBRK, 4096), HEAP);
    EXPECT(HEAP[1], 42);
    EXPECT(CALL(GETTIMEOFDAY, HEAP + 4096 - 16), 0);
    EXPECT(CALL(GETTIMEOFDAY, HEAP + 4096 - 15), -EFAULT);
}

// A call changes rax alone, and spares the red zone.
static void registers(void) {
    long result = GETPID, rcx = 1, rdx = 2, below;
    register long r11 __asm__("r11") = 3;
    double vector = 4.5;
    __asm__ volatile("movq $77, -128(%%rsp); int $0x80; movq -128(%%rsp), %[below]"
                     : "+a"(result), "+c"(rcx), "+d"(rdx), "+r"(r11), "+x"(vector), [below] "=&r"(below));
    EXPECT(result > 0 && rcx == 1 && rdx == 2 && r11 == 3 && vector == 4.5 && below == 77, 1);

    unsigned sse_control;
    unsigned short x87_control;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(sse_control), "=m"(x87_control));
    EXPECT(sse_control & ~0x3f, 0x1f80);
    EXPECT(x87_control, 0x37f);

    static long block[8] = {123};
    EXPECT(CALL(SET_FS_BASE, UNMAPPED), -EFAULT);
    EXPECT(CALL(SET_FS_BASE, block), 0);
    CALL(YIELD);
    __asm__ volatile("movq %%fs:0, %0" : "=r"(result));
    EXPECT(result, 123);
}

static void clocks(void) {
    unsigned long time[2];
    EXPECT(CALL(GETTIMEOFDAY, time), 0);
    EXPECT(time[0] > 1600000000 && time[1] == 0, 1);
    long before = CALL(UPTIME);
    EXPECT(CALL(SLEEP, 20), 0);
    EXPECT(CALL(UPTIME) - before >= 20, 1);
}

int main(int argc, char **argv) {
    EXPECT(argv[0] + strlen(argv[0]) + 1, 0x700000001000);
    EXPECT(argv[argc], NULL);
    heap();
    registers();
    clocks();

    struct status status;
    EXPECT(emblink_capabilities(), 0);
    EXPECT(CALL(OPEN, "/system/version", O_RDONLY), -EPERM);
    EXPECT(CALL(OPEN, "/dev/null", O_RDONLY), -EPERM);
    EXPECT(CALL(STAT, "/system/version", &status), 0);
    return failures;
}

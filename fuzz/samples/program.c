/* A program that needs no library, with a section, a symbol and a reference of each common kind. */
int initialized = 5, zeroed;
static const char *const words[] = {"one", "two", "one"};
_Alignas(64) char aligned[3] = {1};
extern int absent __attribute__((weak));
int shared __attribute__((common));

__attribute__((section(".fast"), noinline)) int pick(int index) { return words[index][1] + shared; }
__attribute__((constructor(200))) static void prepare(void) { zeroed = &absent != 0; }

void _start(void) {
    for (;;) initialized += pick(zeroed) + aligned[1];
}

__attribute__((section(".vectors"))) void (*const vectors[])(void) = {0, _start};

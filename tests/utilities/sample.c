// A symbol of every kind, and a program that tells whether it still works.

int printf(const char *, ...);

int initialized = 7, zeroed;
static int own_initialized = 3, own_zeroed[40];
const char constant[] = "constant";
static const int own_constant[] = {1, 2, 3};
__attribute__((common)) int common;
__attribute__((weak)) int weak_data = 1;
__attribute__((section(".settings"))) const int setting = 42;
__attribute__((visibility("hidden"))) int hidden = 5;
extern void absent(void) __attribute__((weak));

__attribute__((weak)) int weak_function(void) {
    return weak_data;
}

static __attribute__((noinline)) int own_function(int index) {
    return own_initialized++ + own_zeroed[index]++ + own_constant[index];
}

int main(int count, char **words) {
    (void)words;
    if (absent)
        absent();
    int sum = initialized + zeroed + common + hidden + weak_function() + own_function(count);
    printf("%s %d %d\n", constant, sum, *(const volatile int *)&setting);
}

// A shared library with every kind of symbol, for the program in loader.c.

extern int from_program[4];
extern int supplied(int);
extern _Thread_local int program_local;
extern int missing(void) __attribute__((weak));
extern int missing_hidden __attribute__((weak, visibility("hidden")));

int counter = 7, table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static int private_table[3] = {10, 20, 30};
__attribute__((visibility("hidden"))) int hidden = 5;
__attribute__((visibility("protected"))) int protected_function(void) { return 6; }
_Thread_local int general = 11;
static _Thread_local int own[2] = {12, 13};
_Thread_local int initial __attribute__((tls_model("initial-exec"))) = 14;
const char *const names[] = {"zero", "one"};
static int (*const handlers[])(int) = {supplied, 0};
__attribute__((section("lists"))) int *const listed = &counter;

// The program has its own.
int replaced(void) { return 1; }
int call_replaced(void) { return replaced(); }
int add_to_replaced(void) { return replaced() + 10; }

int *counter_address(void) { return &counter; }
int (*replaced_address(void))(void) { return replaced; }
int next_count(void) { return ++counter; }
int has_missing(void) { return missing != 0 || &missing_hidden != 0; }
int *third(void) { return &from_program[2]; }

int sum(int index) {
    int *in_register;
    __asm__("" : "=r"(in_register) : "0"(&table[1]));
    return table[index] + table[7] + private_table[index] + hidden + protected_function() + from_program[index]
           + handlers[index - 1](3) + *in_register;
}

int locals(int index) {
    general += 100;
    return general + own[index]++ + initial + program_local;
}

int choose(int key) {
    switch (key) {
    case 0: return supplied(1);
    case 1: return counter;
    case 2: return table[2];
    case 3: return hidden;
    case 4: return names[1][0];
    case 6: return *listed + 1;
    }
    static void *const labels[] = {&&odd, &&even};
    goto *labels[key % 2 == 0];
odd:
    return -1;
even:
    return -2;
}

static __attribute__((noinline)) void leave(void **buffer) { __builtin_longjmp(buffer, 1); }

int resumes(void) {
    void *buffer[5];
    if (__builtin_setjmp(buffer)) return 1;
    leave(buffer);
    return 0;
}

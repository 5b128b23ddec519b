/* With features_other.c: everything that two objects can ask of a static linker. */
#include "support.h"

extern int missing_variable __attribute__((weak));
extern void missing_function(void) __attribute__((weak));
__attribute__((weak)) int overridden(void) { return 1; }
__attribute__((weak)) int first_weak = 1;
__attribute__((common)) char common_array[8];
__attribute__((common)) int common_then_defined;
extern int hidden_variable __attribute__((visibility("hidden")));
extern char *const volatile absolute_address;
extern int shared_variable, (*const function_table[])(void);
int comdat_function(void), tail_call(void), count_in_thread(void);
const char *other_string(void), *other_string_tail(void);
const int *other_wide_string(void);
double scale(double);
char *other_common_array(void);

__asm__(".pushsection .text.comdat_function,\"axG\",@progbits,comdat_function,comdat\n"
        ".globl comdat_function\n"
        "comdat_function: .cfi_startproc; mov $1, %eax; ret; .cfi_endproc\n"
        ".popsection");

_Thread_local int thread_initialized = 7;
extern _Thread_local long thread_zeroed[4];
extern _Thread_local char thread_aligned;

__attribute__((section("registry"), used)) static int registered = 3;
extern int __start_registry[], __stop_registry[];
extern char __data_start[], __data_end[], __bss_start[], __bss_end[], _end[];
static int zeroed[100];

__attribute__((constructor)) static void last(void) { say("default "); }
__attribute__((constructor(300))) static void third(void) { say("300 "); }
__attribute__((destructor(200))) static void finish_last(void) { say("~200\n"); }
static void first(void) { say("preinit "); }
__attribute__((section(".preinit_array"), used)) static void (*preinit)(void) = first;

static int is_within(void *volatile address, char *start, char *end) {
    return (char *)address >= start && (char *)address < end;
}

int main(void) {
    volatile double one = 1;
    CHECK(!&missing_variable && !missing_function);
    if (missing_function)
        missing_function();
    CHECK(overridden() == 2 && first_weak == 1);
    CHECK(other_common_array() == common_array && (long)other_common_array() % 64 == 0);
    CHECK(common_then_defined == 5 && hidden_variable == 6 && (long)absolute_address == 0x1234);
    CHECK(shared_variable == 8 && function_table[0]() == 2 && tail_call() == 1 && comdat_function() == 1);

    const char *string = "a string in both files";
    CHECK(other_string()[2] == 's' && *other_string_tail() == 'b' && other_wide_string()[1] == 'i');
#ifdef __OPTIMIZE__
    CHECK(other_string() == string);
#endif
    CHECK(string[21] == 's' && scale(one) == one * 2.75);

    CHECK(thread_initialized == 7 && thread_zeroed[3] == 0 && thread_aligned == 9);
    char *volatile aligned = &thread_aligned;
    CHECK((long)aligned % 128 == 0);
    thread_initialized++, thread_zeroed[3] = 10;
    CHECK(count_in_thread() == 8 + 10 + 21 && count_in_thread() == 8 + 10 + 23);

    CHECK(__stop_registry - __start_registry == 2 && __start_registry[0] + __start_registry[1] == 7);
    CHECK(is_within(&shared_variable, __data_start, __data_end));
    CHECK(is_within(__start_registry, __data_start, __data_end));
    CHECK(is_within(zeroed, __bss_start, __bss_end) && is_within(common_array, __bss_start, _end));
    say("main ");
    return 42;
}

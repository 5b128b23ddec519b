#include "support.h"

int overridden(void) { return 2; }
__attribute__((weak)) int first_weak = 2;
__attribute__((common, aligned(64))) char common_array[100];
int common_then_defined = 5;
__attribute__((visibility("hidden"))) int hidden_variable = 6;
int shared_variable = 8;
int (*const function_table[])(void) = {overridden};

__asm__(".globl absolute; .set absolute, 0x1234\n"
        ".pushsection .data; .globl absolute_address; absolute_address: .quad absolute; .popsection\n"
        ".pushsection .text.comdat_function,\"axG\",@progbits,comdat_function,comdat\n"
        ".globl comdat_function\n"
        "comdat_function: .cfi_startproc; mov $2, %eax; ret; .cfi_endproc\n"
        ".popsection");
int comdat_function(void);
int tail_call(void) { return comdat_function(); }

const char *other_string(void) { return "a string in both files"; }
const char *other_string_tail(void) { return &"a string in both files"[12]; }
const int *other_wide_string(void) { return L"wide"; }
double scale(double value) { return value * 2.75; }
char *other_common_array(void) { return common_array; }

extern _Thread_local int thread_initialized;
_Thread_local long thread_zeroed[4];
_Alignas(128) _Thread_local char thread_aligned = 9;
static _Thread_local int local_initialized = 19, local_zeroed;
int count_in_thread(void) { return thread_initialized + thread_zeroed[3] + ++local_initialized + ++local_zeroed; }

__attribute__((section("registry"), used)) static int registered = 4;
__attribute__((constructor(200))) static void second(void) { say("200 "); }
__attribute__((destructor)) static void finish_first(void) { say("~default "); }
static void old_style(void) { say("ctors "); }
__attribute__((section(".ctors"), used)) static void (*constructor)(void) = old_style;

void never_called(void) { say("a string that only dead code uses"); }

// Objects with constructors or destructors name these. Our C library runs those itself.

        .text
        .globl __do_global_ctors
        .globl __do_global_dtors
__do_global_ctors:
__do_global_dtors:

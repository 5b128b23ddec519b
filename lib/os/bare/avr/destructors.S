// Objects with destructors name this. Our exit runs those itself.

        .text
        .globl __do_global_dtors
__do_global_dtors:

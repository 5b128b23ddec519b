# Addresses without an offset, whatever follows them.
    sw t0, (t1)   /* a comment */
    lw t0, ( t1 ) # another
    sw t0, (4)(t1) ; nop

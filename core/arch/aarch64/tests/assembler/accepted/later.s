// Constants that are defined after their uses.
    stp x29, x30, [sp, #-FRAME]!
    and x0, x1, #FRAME - 1
    mov x0, #FRAME << 16
1:  str w0, [x1], #2f - 1b
    ldr x0, [x1, #-FRAME]
2:  svc CALL
    .equ FRAME, 32
    CALL = 7

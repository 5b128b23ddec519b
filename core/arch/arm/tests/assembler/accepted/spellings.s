.syntax unified
.arch armv8-m.main
.arch_extension dsp
.fpu fpv5-d16
.thumb
start:
  adds r0, r1; add r0, r1; add r0, r1, r0; adds r0, r0, #1; adds r0, r1, #1; add r0, #1; add r0, r1, #0x123
  add sp, #8; sub sp, sp, #508; sub sp, #512; add r0, sp, #4; add r0, sp; add r0, r1, #-4; sub r0, r1, #-0x123
  and r0, r1, #0xffffff00; orr r0, #0xfffffff0; adc r0, r1, #-2; mov r0, #-1; mov r0, #0x1234; cmp r0, #-2
  ands r0, r1, r0; ands r0, r1; eor r0, r0, r1, lsl #2; muls r0, r1, r0; mul r0, r1, r2; negs r0, r1; neg r8, r1
  mov r0, r1, lsl #2; movs r0, r1, lsr #32; mov r0, r1, asr r2; movs r0, r1; mov r0, r1, rrx; lsls r0, #1
  lsls r0, r1, #0; rsbs r0, r1, #0; rsb r0, #1; sdiv r0, r1; cpy r0, r1; add r0, r1, r2, asl #1; mov a1, v8
  ldrd r0, [r2]; strd r4, [sp, #-8]!; ldrd r0, r3, [r2], #8; ldr r0, [r1, #-4]; ldr r0, [r1], #4; ldr r0, [sp, 8]
  push {r4-r7, lr}; pop {r8}; push {r9}; stmfd sp!, {r4, r8}; ldmia sp!, {r4, r5}; ldmia r0, {r0, r1}
  ldmia r0, {r1, r2}; stmia r0!, {r0, r1}; stmia r8!, {r1}; ldmia r8!, {r1}; ldmdb r0, {r1}; stmdb r0!, {r1}
  ldm r0, {r1}; stm r0, {r1}; ldm r8, {r1}
  itete eq; addeq r0, r1; addsne r0, r1; moveq r0, #1; lslne r0, r1, #2
  itt hs; movcs r0, r1; bhs start
  mrs r0, PRIMASK; msr BASEPRI_MAX, r0; msr apsr_nzcvq, r0; mrs r0, msplim_ns; cpsid i; cpsie f
  dsb; dsb 0xF; isb 0xF; dmb ish; dmb sy; svc 0; swi #1; bkpt; bkpt 0xab; udf #255; nop; nop.w; wfi
  vmov s0, r0; vmov.f32 s0, #1.5e0; vmov.f64 d0, #-0.125; vmov.f32 s1, s2; vmov r0, r1, d2; vcmpe.f32 s0, #0
  vcmp.f64 d0, #0.0; vmrs APSR_nzcv, FPSCR; vldr.32 s0, [r0, #-4]; vldr.64 d0, [sp]; vpush.64 {d8-d9}
  vpop {s16, s17}; vstmdb r0!, {s16-s31}; vldmia r0!, {d8}; vcvt.f64.s32 d0, s1; vcvt.f32.u16 s0, s0, #4
  vrintn.f32.f32 s4, s4; vrintz.f64.f64 d0, d1
  vadd.f32 s0, s1; mrc p7, 7, r0, cr1, c0, 0; ldrex r0, [r1]; ssat r0, #8, r1, asr #2
  mov r0, #LATER; and r0, r1, #LATER
  svc LATER; svc #LATER; fmrx r0, fpscr; fmxr fpscr, r1
  fldmias r0!, {s0-s3}; fstmdbd sp!, {d8}; fmsr s0, r1; fmrrd r0, r1, d2; fldd d0, [r0, $8]; ldsh r0, [r1, r2]
    mrc p7, #1, APSR_nzcv, c0, c0, #0; mrc2 p4, #0, r15, c0, c0, #1
    .equ LATER, 0x40
  cbz r0, 1f
1: cbnz r0, 2f
  tbb [pc, r0]
3: .byte (2f - 3b) / 2, (4f - 3b) / 2, 0
  .p2align 1
2: nop
4: bx lr
  .p2align 4
  nop
  .p2align 4

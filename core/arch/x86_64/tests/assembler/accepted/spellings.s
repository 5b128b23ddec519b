# The ways that people and compilers write instructions, beyond the one that the printer uses.
	.code64
	.att_syntax
	MOV %RAX, %Rbx; mov ( %rax , %rbx , 4 ), %ecx; mov (,%rbx), %al; mov (2+2)(%rsp), %ax; mov -0(%rbp), %eax
	mov 16, %eax; mov %gs:8(%rax), %rax; mov %fs:0, %rax; mov 0xfffffff0(%eax), %eax; lea 0xd76aa478(%rax), %eax
	mov $0x80000000, %rax; mov $-1, %rax; movabs $1, %rax; movabs 0x1122334455667788, %al; movq %rax, %xmm0
	andl $~0x80000000, %eax; andb $~0x80, %cl; add $0xffffffff, %eax; add $0xfff0, %cx; add $200, %eax
	movzx %al, %eax; movzx %ax, %rax; movsx %eax, %rax; movsxd (%rax), %rax; movzb (%rax), %eax; movsbl %ah, %ecx
	push $1; push $300; push (%rax); pop (%rax); pushf; popfq; push %ax; retq; ret $8; leaveq; iretq; lretq; sysretq
	sal %eax; shl $1, %eax; sarq (%rax); shld %rax, %rdx; imul $3, %eax; test (%rax), %eax; xchg (%rax), %eax
	xchg %eax, %eax; xchg %ax, %ax; xchg %rax, %rax; xchg %ecx, %edx; mov %ds, %rax; mov %ax, %ds; mov %cr3, %rax
	cdqe; cltq; cqo; cwtl; nopl (%rax); nopw %cs:0(%rax,%rax,1); int $3; int $0x80; enter $16, $1; ud2a
	setnae %al; seteb %al; setb %al; fldcww (%rax); setpo (%rax); cmovl %eax, %ecx; cmovll %eax, %ecx; cmovnzq (%rax), %rcx
	lock; incl (%rax); lock addw $1, (%rax); lock cmpxchg %ecx, (%rdx); rep ret; rep nop; rep bsf %eax, %ecx
	rep movsb; repz cmpsb; repnz scasb; rep stosw; movsl; rep; movsq (%rsi), %es:(%rdi); stos %eax, %es:(%rdi)
	in (%dx), %al; inw %dx; outb %al, $0x80; out %eax, %dx; insl (%dx), %es:(%rdi); outsb
	notrack jmp *%rax; call *8(%rax); jmp *table(,%rax,8); jmp *table; callq table; ljmp *(%rax); lgdt (%rax)
	rex.w ljmp *(%r8); rex64 lcall *8(%rax); rex64 sysret; lss (%rax), %esp
    cmpltsd %xmm1, %xmm0; cmpunordps (%rax), %xmm2; cvtsi2sd %rax, %xmm0; cvtsi2ss (%rax), %xmm0
	cvttsd2si %xmm0, %eax; crc32 %cl, %eax; blendvps %xmm1, %xmm2; movd %rax, %xmm0
	fsub %st(1), %st; fsub %st, %st(1); fsubr %st, %st(2); fsubp; fsubrp %st, %st(1); fdivp %st(2); fdivr %st(1)
	fildq (%rax); fistpll (%rax); filds (%rax); flds (%rax); fld %st(0); fxch; fucompi %st(1); fstcw (%r8); fnstsw
1:	loop 1b; jrcxz 1b; jnbe 1b; jmp .; jmp .+2; jz 2f
	.skip 125
	jz 2f
	.skip 127
2:	jmp 2b
	.skip 124
	jmp 2b
	jmp 2b

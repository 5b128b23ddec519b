//! Passes the processor to a guest thread, and takes it back at each system call or fault.
//!
//! Both arrive as signals, on a stack of their own, so the guest's stack and red zone are untouched. The guest
//! owns the `fs` base, through which our C library finds its thread's variables; the handler swaps it before
//! anything else, and finds the value at the foot of the signal stack.

#![allow(unsafe_code)]

use std::arch::{asm, naked_asm};
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;
use std::{fmt, io, mem, ptr};

use libc::{REG_R8, REG_R9, REG_R10, REG_RAX, REG_RDI, REG_RDX, REG_RIP, REG_RSI, REG_TRAPNO};

use super::calls::{self, Reply};
use super::process::Process;
use super::threads::ThreadEnd;
use super::{filter, memory};

const SIGNALS: [c_int; 6] =
    [libc::SIGSYS, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP];
const SIGNAL_STACK_SIZE: usize = 256 << 10;
const INT_0X80: [u8; 2] = [0xcd, 0x80];
const ARCH_SET_FS: u64 = 0x1002;

const DIVIDE_ERROR: u8 = 0;
const BREAKPOINT: u8 = 3;
const INVALID_INSTRUCTION: u8 = 6;
const PROTECTION_FAULT: u8 = 13;
const PAGE_FAULT: u8 = 14;

static OWN_CODE: OnceLock<Vec<Range<u64>>> = OnceLock::new();

/// An exception that ends a guest thread.
#[derive(Clone, Copy)]
pub(super) struct Fault {
    vector: u8,
    instruction: u64,
    address: u64,
}

impl Fault {
    pub fn status(self) -> i32 {
        -(256 + i32::from(self.vector))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.vector {
            DIVIDE_ERROR => write!(formatter, "division error"),
            BREAKPOINT => write!(formatter, "breakpoint"),
            INVALID_INSTRUCTION => write!(formatter, "invalid instruction"),
            PROTECTION_FAULT => write!(formatter, "general protection fault"),
            PAGE_FAULT if memory::is_below_a_stack(self.address) => write!(formatter, "stack overflow"),
            PAGE_FAULT => write!(formatter, "page fault on address {:#x}", self.address),
            vector => write!(formatter, "exception {vector}"),
        }?;
        write!(formatter, " at {:#x} (status {})", self.instruction, self.status())
    }
}

/// Where and how a guest thread begins.
pub(super) struct Start {
    pub entry: u64,
    pub stack_pointer: u64,
    pub arguments: [u64; 3],
}

/// Lies at the foot of the thread's signal stack.
struct Thread {
    process: &'static Process,
    own_fs_base: u64,
    guest_fs_base: u64,
    own_stack_pointer: u64,
    end: Option<ThreadEnd>,
}

/// Arranges for every guest of this process and of its forks to be served.
pub(super) fn intercept() -> io::Result<()> {
    let own_code = OWN_CODE.get_or_init(filter::own_code);
    // SAFETY: the structures are valid when zero, and the handler has the signature that the flags promise.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        // A thread that ends never returns from the handler, so nothing may be left blocked.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        let mut blocked = mem::zeroed();
        for signal in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
            libc::sigaddset(&mut blocked, signal);
        }
        libc::sigprocmask(libc::SIG_UNBLOCK, &blocked, ptr::null_mut());
        // A limit on the size of files then looks like a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        // If this were ignored, children could not be waited for.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
    filter::install(own_code)
}

/// Runs guest code on this thread until it ends.
pub(super) fn run(process: &'static Process, start: &Start) -> ThreadEnd {
    let mut signal_stack = Box::<[Thread]>::new_uninit_slice(SIGNAL_STACK_SIZE / size_of::<Thread>());
    let thread = signal_stack.as_mut_ptr().cast::<Thread>();
    let mut stack = libc::stack_t { ss_sp: thread.cast(), ss_flags: 0, ss_size: size_of_val(&*signal_stack) };
    let [first, second, third] = start.arguments;
    // SAFETY: the signal stack outlives its use. Nothing between the two changes of the `fs` base, here and in
    // the handler, touches a thread-local variable.
    unsafe {
        let own_fs_base;
        asm!("mov {}, fs:0", out(reg) own_fs_base, options(nostack, readonly));
        thread.write(Thread { process, own_fs_base, guest_fs_base: 0, own_stack_pointer: 0, end: None });
        assert_eq!(libc::sigaltstack(&stack, ptr::null_mut()), 0);
        set_fs_base(0);
        enter_guest(
            first,
            second,
            third,
            start.entry,
            start.stack_pointer,
            &raw mut (*thread).own_stack_pointer,
        );
        stack.ss_flags = libc::SS_DISABLE;
        libc::sigaltstack(&stack, ptr::null_mut());
        (*thread).end.expect("the handler says why it leaves the guest")
    }
}

unsafe fn set_fs_base(base: u64) {
    // SAFETY: the caller's. The C library's wrapper might touch `errno`.
    unsafe {
        asm!(
            "syscall",
            inout("rax") libc::SYS_arch_prctl => _, in("rdi") ARCH_SET_FS, in("rsi") base, out("rcx") _, out("r11") _,
            options(nostack),
        );
    }
}

/// Returns when [`leave_guest`] is given the stack pointer saved here.
#[unsafe(naked)]
unsafe extern "C" fn enter_guest(
    rdi: u64,
    rsi: u64,
    rdx: u64,
    entry: u64,
    stack: u64,
    saved_stack: *mut u64,
) {
    naked_asm!(
        ".irp register, rbx, rbp, r12, r13, r14, r15",
        "push \\register",
        ".endr",
        "mov [r9], rsp",
        "mov rsp, r8",
        // The kernel promises nothing of the other registers.
        ".irp register, rax, rbx, rbp, r8, r9, r10, r11, r12, r13, r14, r15",
        "movabs \\register, 0xa5a5a5a5a5a5a5a5",
        ".endr",
        "jmp rcx",
    )
}

#[unsafe(naked)]
unsafe extern "C" fn leave_guest(saved_stack: u64) -> ! {
    naked_asm!(
        "mov rsp, rdi",
        ".irp register, r15, r14, r13, r12, rbp, rbx",
        "pop \\register",
        ".endr",
        "ret"
    )
}

unsafe extern "C" fn on_signal(signal: c_int, details: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: Linux passes valid structures. Only `run` executes code that is not ours, so the signal stack is
    // its own.
    unsafe {
        let context = &mut *context.cast::<libc::ucontext_t>();
        let instruction = context.uc_mcontext.gregs[REG_RIP as usize] as u64;
        let is_ours = OWN_CODE.get().into_iter().flatten().any(|code| code.contains(&instruction));
        let was_sent = (*details).si_code <= 0;
        if is_ours || was_sent {
            libc::signal(signal, libc::SIG_DFL);
            libc::kill(libc::getpid(), signal);
            return;
        }
        let thread = &mut *context.uc_stack.ss_sp.cast::<Thread>();
        set_fs_base(thread.own_fs_base);
        thread.end = serve(thread, signal, (*details).si_addr() as u64, &mut context.uc_mcontext.gregs);
        if thread.end.is_some() {
            leave_guest(thread.own_stack_pointer);
        }
        set_fs_base(thread.guest_fs_base);
    }
}

/// Kept out of line so that no thread-local address is computed before the `fs` base is ours.
#[inline(never)]
fn serve(thread: &mut Thread, signal: c_int, address: u64, registers: &mut [i64]) -> Option<ThreadEnd> {
    let register = |name: c_int| registers[name as usize] as u64;
    let (vector, instruction) = match (signal, register(REG_TRAPNO) as u8) {
        // Linux reports the instruction after a system call of any kind.
        (libc::SIGSYS, _) => (INVALID_INSTRUCTION, register(REG_RIP).wrapping_sub(2)),
        (_, vector) => (vector, register(REG_RIP)),
    };
    // A Linux without 32-bit support has no gate for `int 0x80`, and faults on it.
    let may_be_call = signal == libc::SIGSYS || vector == PROTECTION_FAULT;
    if !may_be_call || thread.process.memory.read(instruction) != Ok(INT_0X80) {
        return Some(ThreadEnd::Fault(Fault { vector, instruction, address }));
    }
    let arguments = [REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9].map(register);
    match calls::serve(thread.process, &mut thread.guest_fs_base, register(REG_RAX), arguments) {
        Reply::End(end) => return Some(end),
        Reply::Value(value) => registers[REG_RAX as usize] = value,
    }
    registers[REG_RIP as usize] = instruction as i64 + 2;
    None
}

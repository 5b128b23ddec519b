//! The system calls that minding a child process needs, and that the standard library lacks.

#![allow(unsafe_code)]

use std::process::{Child, Command};

/// Has the system end the child of `command` when this process ends, if the system can.
pub(crate) fn end_with_us(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: the hook makes one system call, and touches no memory.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
    command
}

/// Waits as `system` does. The terminal's signals reach the child too, and it decides what they mean.
pub(crate) fn wait_for(mut child: Child) -> std::io::Result<std::process::ExitStatus> {
    for signal in [libc::SIGINT, libc::SIGQUIT] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    child.wait()
}

/// Interrupts whatever `child` waits for, with a signal that does nothing else.
pub(crate) fn wake(child: &Child) {
    // SAFETY: the call touches no memory, and nobody can reap the child while it is borrowed.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGCONT) };
}

/// Ends `child` at once.
pub(crate) fn stop(child: &Child) {
    // SAFETY: as in `wake`.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGKILL) };
}

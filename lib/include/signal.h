/* Signal handling (C17 7.14, POSIX). Signals have Linux's numbers on every system. */
#ifndef _SIGNAL_H
#define _SIGNAL_H 1

#include <bits/base.h>

typedef __SIG_ATOMIC_TYPE__ sig_atomic_t;
typedef void (*__sighandler_t)(int);

#define SIG_ERR ((__sighandler_t)-1)
#define SIG_DFL ((__sighandler_t)0)
#define SIG_IGN ((__sighandler_t)1)

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGSTKFLT 16
#define SIGCHLD 17
#define SIGCONT 18
#define SIGSTOP 19
#define SIGTSTP 20
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGURG 23
#define SIGXCPU 24
#define SIGXFSZ 25
#define SIGVTALRM 26
#define SIGPROF 27
#define SIGWINCH 28
#define SIGIO 29
#define SIGPWR 30
#define SIGSYS 31
#define SIGIOT SIGABRT
#define SIGCLD SIGCHLD
#define SIGPOLL SIGIO

__sighandler_t signal(int, __sighandler_t);
int raise(int);

#ifdef __POSIX_VISIBLE
#include <bits/signal_set.h>
#include <sys/types.h>

#define NSIG 65

#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2

#define SA_NOCLDSTOP 1
#define SA_NOCLDWAIT 2
#define SA_SIGINFO 4
#if __SIZEOF_INT__ == 2
#define SA_ONSTACK 0x08
#define SA_RESTART 0x10
#define SA_NODEFER 0x40
#define SA_RESETHAND 0x80
#else
#define SA_ONSTACK 0x08000000
#define SA_RESTART 0x10000000
#define SA_NODEFER 0x40000000
#define SA_RESETHAND 0x80000000
#endif

#define SS_DISABLE 2
#define MINSIGSTKSZ 8192
#define SIGSTKSZ 16384

union sigval {
    int sival_int;
    void *sival_ptr;
};

typedef struct {
    int si_signo, si_errno, si_code;
    __extension__ union {
        void *si_addr;
        __extension__ struct {
            pid_t si_pid;
            uid_t si_uid;
            __extension__ union {
                int si_status;
                union sigval si_value;
            };
        };
        char __size[112];
    };
} siginfo_t;

typedef struct {
    void *ss_sp;
    int ss_flags;
    size_t ss_size;
} stack_t;

struct sigaction {
    __extension__ union {
        __sighandler_t sa_handler;
        void (*sa_sigaction)(int, siginfo_t *, void *);
    };
    sigset_t sa_mask;
    int sa_flags;
};

/* These structures are smaller than other libraries', so the calls that take them have names of their own. */
int sigaction(int, const struct sigaction *, struct sigaction *) __asm__("__embcc_sigaction");
int sigprocmask(int, const sigset_t *, sigset_t *) __asm__("__embcc_sigprocmask");
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int);
int sigpending(sigset_t *);
int sigsuspend(const sigset_t *);
int sigaltstack(const stack_t *, stack_t *);
int pthread_sigmask(int, const sigset_t *, sigset_t *) __asm__("__embcc_pthread_sigmask");
int kill(pid_t, int);
int killpg(pid_t, int);
int sigwait(const sigset_t *, int *);

#ifdef __linux__
#define SIGRTMIN 34
#define SIGRTMAX 64

/* Values of si_code. */
#define SI_USER 0
#define SI_QUEUE (-1)
#define CLD_EXITED 1
#define CLD_KILLED 2
#define CLD_DUMPED 3
#define CLD_TRAPPED 4
#define CLD_STOPPED 5
#define CLD_CONTINUED 6
#define SEGV_MAPERR 1
#define SEGV_ACCERR 2
#define BUS_ADRALN 1
#define BUS_ADRERR 2
#define BUS_OBJERR 3
#define FPE_INTDIV 1
#define FPE_INTOVF 2
#define FPE_FLTDIV 3
#define FPE_FLTOVF 4
#define FPE_FLTUND 5
#define FPE_FLTRES 6
#define FPE_FLTINV 7
#define FPE_FLTSUB 8

struct __thread_record;

int sigwaitinfo(const sigset_t *, siginfo_t *);
int sigtimedwait(const sigset_t *, siginfo_t *, const struct timespec *);
int pthread_kill(struct __thread_record *, int);
#endif
#endif

#endif

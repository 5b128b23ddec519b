// Signals that are blocked, caught, waited for and jumped out of.
#define _GNU_SOURCE
#include "../support.h"
#include <errno.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf recovery;
static volatile sig_atomic_t caught;

static void count_signal(int number) {
    caught += number;
}

static void jump_out(int number) {
    siglongjmp(recovery, number);
}

static void check_masks(void) {
    sigset_t set;
    CHECK(signal(SIGUSR1, count_signal) == SIG_DFL && sigemptyset(&set) == 0 &&
          sigaddset(&set, SIGUSR1) == 0);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR1) == 0 && caught == 0);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && caught == SIGUSR1);
    CHECK(signal(SIGUSR1, jump_out) == count_signal);
    if (sigsetjmp(recovery, 1) == 0)
        raise(SIGUSR1), CHECK(!"the handler jumps out");
    CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0 && !sigismember(&set, SIGUSR1));
}

// As an object compiled with glibc's headers calls it.
struct long_action {
    void (*handler)(int);
    unsigned long mask[16];
    int flags;
    void (*restorer)(void);
};
int plain_sigaction(int, const struct long_action *, struct long_action *) __asm__("sigaction");

static sem_t has_rung;

static void on_alarm(int number) {
    CHECK(number == SIGALRM);
    sem_post(&has_rung);
}

static void check_alarm(void) {
    struct long_action action = {on_alarm, {1 << (SIGUSR1 - 1)}, SA_RESTART, NULL}, old;
    struct sigaction own;
    sem_init(&has_rung, 0, 0);
    CHECK(plain_sigaction(SIGALRM, &action, NULL) == 0 && plain_sigaction(SIGALRM, NULL, &old) == 0);
    CHECK(old.handler == on_alarm && old.mask[0] == action.mask[0] && (old.flags & SA_RESTART));
    CHECK(sigaction(SIGALRM, NULL, &own) == 0 && sigismember(&own.sa_mask, SIGUSR1) && (own.sa_flags & SA_RESTART));
    CHECK(alarm(1000) == 0 && ualarm(1000, 0) > 500000000 && sem_wait(&has_rung) == 0);
}

static void check_waiting(void) {
    int number, status;
    pid_t child = fork();
    if (child == 0) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, SIGUSR2);
        CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && setpgid(0, 0) == 0 && killpg(getpid(), SIGUSR2) == 0);
        _exit(sigwait(&set, &number) == 0 ? number : 0);
    }
    CHECK(wait4(child, &status, 0, NULL) == child && status == SIGUSR2 << 8);
}

static char *handler_frame;

static void note_frame(int number) {
    handler_frame = __builtin_frame_address(0);
}

static void check_own_stack(void) {
    char *stack = malloc(SIGSTKSZ);
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIGSTKSZ}, NULL) == 0);
    CHECK(sigaction(SIGHUP, &(struct sigaction){.sa_handler = note_frame, .sa_flags = SA_ONSTACK}, NULL) == 0);
    CHECK(raise(SIGHUP) == 0 && (size_t)(*OPAQUE(&handler_frame) - stack) < SIGSTKSZ);
}

static void check_information(void) {
    sigset_t set;
    siginfo_t information;
    CHECK(sigemptyset(&set) == 0 && sigaddset(&set, SIGRTMIN) == 0 && sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    CHECK(sigtimedwait(&set, &information, &(struct timespec){0, 1}) < 0 && errno == EAGAIN && kill(getpid(), SIGRTMIN) == 0);
    CHECK(sigwaitinfo(&set, &information) == SIGRTMIN && information.si_code == SI_USER && information.si_pid == getpid());
}

int main(void) {
    check_masks();
    check_alarm();
    check_waiting();
    check_own_stack();
    CHECK_TEXT(strsignal(SIGHUP), "Hangup");
    CHECK_TEXT(strsignal(SIGSYS), "Bad system call");
    check_information();
}

// Jumps that also restore the signal mask.

#include <setjmp.h>
#include <signal.h>

struct __jump_buffer *__embcc_save_signal_mask(sigjmp_buf buffer, int save_mask) {
    sigset_t mask;
    buffer->__has_signal_mask = save_mask && sigprocmask(SIG_BLOCK, NULL, &mask) == 0;
    buffer->__signal_mask = buffer->__has_signal_mask ? mask.__bits : 0;
    return buffer;
}

void siglongjmp(sigjmp_buf buffer, int value) {
    if (buffer->__has_signal_mask)
        sigprocmask(SIG_SETMASK, &(sigset_t){buffer->__signal_mask}, NULL);
    longjmp(buffer, value);
}

// Going on in the background, in a session that has no terminal.

#include "os.h"
#include <fcntl.h>
#include <unistd.h>

int daemon(int keeps_directory, int keeps_streams) {
    pid_t child = fork();
    if (child > 0)
        __os_exit(0);
    if (child < 0 || setsid() < 0 || (!keeps_directory && chdir("/") < 0))
        return -1;
    if (keeps_streams)
        return 0;
    int nothing = __os_open("/dev/null", O_RDWR, 0);
    if (nothing < 0)
        return -1;
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nothing, descriptor);
    return nothing > STDERR_FILENO ? __os_close(nothing) : 0;
}

// The customary text of each error. They lie end to end in one string, which needs no pointers.

#include <errno.h>
#include <string.h>

#ifdef __linux__
#define SYSTEM_MESSAGES(MESSAGE) \
    MESSAGE(ENONET, "Machine is not on the network") \
    MESSAGE(EREMOTE, "Object is remote") \
    MESSAGE(EBADFD, "File descriptor in bad state") \
    MESSAGE(EUSERS, "Too many users") \
    MESSAGE(ESOCKTNOSUPPORT, "Socket type not supported") \
    MESSAGE(EPFNOSUPPORT, "Protocol family not supported") \
    MESSAGE(ESHUTDOWN, "Cannot send after transport endpoint shutdown") \
    MESSAGE(ETOOMANYREFS, "Too many references: cannot splice") \
    MESSAGE(EREMOTEIO, "Remote I/O error") \
    MESSAGE(ENOMEDIUM, "No medium found")
#else
#define SYSTEM_MESSAGES(MESSAGE)
#endif

#define MESSAGES(MESSAGE) \
    MESSAGE(EPERM, "Operation not permitted") \
    MESSAGE(ENOENT, "No such file or directory") \
    MESSAGE(ESRCH, "No such process") \
    MESSAGE(EINTR, "Interrupted system call") \
    MESSAGE(EIO, "Input/output error") \
    MESSAGE(ENXIO, "No such device or address") \
    MESSAGE(E2BIG, "Argument list too long") \
    MESSAGE(ENOEXEC, "Exec format error") \
    MESSAGE(EBADF, "Bad file descriptor") \
    MESSAGE(ECHILD, "No child processes") \
    MESSAGE(EAGAIN, "Resource temporarily unavailable") \
    MESSAGE(ENOMEM, "Cannot allocate memory") \
    MESSAGE(EACCES, "Permission denied") \
    MESSAGE(EFAULT, "Bad address") \
    MESSAGE(ENOTBLK, "Block device required") \
    MESSAGE(EBUSY, "Device or resource busy") \
    MESSAGE(EEXIST, "File exists") \
    MESSAGE(EXDEV, "Invalid cross-device link") \
    MESSAGE(ENODEV, "No such device") \
    MESSAGE(ENOTDIR, "Not a directory") \
    MESSAGE(EISDIR, "Is a directory") \
    MESSAGE(EINVAL, "Invalid argument") \
    MESSAGE(ENFILE, "Too many open files in system") \
    MESSAGE(EMFILE, "Too many open files") \
    MESSAGE(ENOTTY, "Inappropriate ioctl for device") \
    MESSAGE(ETXTBSY, "Text file busy") \
    MESSAGE(EFBIG, "File too large") \
    MESSAGE(ENOSPC, "No space left on device") \
    MESSAGE(ESPIPE, "Illegal seek") \
    MESSAGE(EROFS, "Read-only file system") \
    MESSAGE(EMLINK, "Too many links") \
    MESSAGE(EPIPE, "Broken pipe") \
    MESSAGE(EDOM, "Numerical argument out of domain") \
    MESSAGE(ERANGE, "Numerical result out of range") \
    MESSAGE(EDEADLK, "Resource deadlock avoided") \
    MESSAGE(ENAMETOOLONG, "File name too long") \
    MESSAGE(ENOLCK, "No locks available") \
    MESSAGE(ENOSYS, "Function not implemented") \
    MESSAGE(ENOTEMPTY, "Directory not empty") \
    MESSAGE(ELOOP, "Too many levels of symbolic links") \
    MESSAGE(ENOMSG, "No message of desired type") \
    MESSAGE(EIDRM, "Identifier removed") \
    MESSAGE(ENOSTR, "Device not a stream") \
    MESSAGE(ENODATA, "No data available") \
    MESSAGE(ETIME, "Timer expired") \
    MESSAGE(ENOSR, "Out of streams resources") \
    MESSAGE(ENOLINK, "Link has been severed") \
    MESSAGE(EPROTO, "Protocol error") \
    MESSAGE(EMULTIHOP, "Multihop attempted") \
    MESSAGE(EBADMSG, "Bad message") \
    MESSAGE(EOVERFLOW, "Value too large for defined data type") \
    MESSAGE(EILSEQ, "Invalid or incomplete multibyte or wide character") \
    MESSAGE(ENOTSOCK, "Socket operation on non-socket") \
    MESSAGE(EDESTADDRREQ, "Destination address required") \
    MESSAGE(EMSGSIZE, "Message too long") \
    MESSAGE(EPROTOTYPE, "Protocol wrong type for socket") \
    MESSAGE(ENOPROTOOPT, "Protocol not available") \
    MESSAGE(EPROTONOSUPPORT, "Protocol not supported") \
    MESSAGE(ENOTSUP, "Operation not supported") \
    MESSAGE(EAFNOSUPPORT, "Address family not supported by protocol") \
    MESSAGE(EADDRINUSE, "Address already in use") \
    MESSAGE(EADDRNOTAVAIL, "Cannot assign requested address") \
    MESSAGE(ENETDOWN, "Network is down") \
    MESSAGE(ENETUNREACH, "Network is unreachable") \
    MESSAGE(ENETRESET, "Network dropped connection on reset") \
    MESSAGE(ECONNABORTED, "Software caused connection abort") \
    MESSAGE(ECONNRESET, "Connection reset by peer") \
    MESSAGE(ENOBUFS, "No buffer space available") \
    MESSAGE(EISCONN, "Transport endpoint is already connected") \
    MESSAGE(ENOTCONN, "Transport endpoint is not connected") \
    MESSAGE(ETIMEDOUT, "Connection timed out") \
    MESSAGE(ECONNREFUSED, "Connection refused") \
    MESSAGE(EHOSTDOWN, "Host is down") \
    MESSAGE(EHOSTUNREACH, "No route to host") \
    MESSAGE(EALREADY, "Operation already in progress") \
    MESSAGE(EINPROGRESS, "Operation now in progress") \
    MESSAGE(ESTALE, "Stale file handle") \
    MESSAGE(EDQUOT, "Disk quota exceeded") \
    MESSAGE(ECANCELED, "Operation canceled") \
    MESSAGE(EOWNERDEAD, "Owner died") \
    MESSAGE(ENOTRECOVERABLE, "State not recoverable") \
    SYSTEM_MESSAGES(MESSAGE) \
    MESSAGE(0, "Success")

#define NUMBER(number, text) number,
#define TEXT(number, text) text "\0"

static char *message_of(int error) {
    static const unsigned char numbers[] = {MESSAGES(NUMBER)};
    const char *text = MESSAGES(TEXT) "Unknown error";
    for (size_t i = 0; i < sizeof numbers && numbers[i] != error; i++)
        text += strlen(text) + 1;
    return (char *)text;
}

char *strerror(int error) {
    return message_of(error);
}

int strerror_r(int error, char *text, size_t size) {
    size_t strlcpy(char *, const char *, size_t);
    return strlcpy(text, message_of(error), size) < size ? 0 : ERANGE;
}

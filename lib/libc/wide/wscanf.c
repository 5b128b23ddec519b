// Wide formatted input.

#include "narrow.h"
#include "scan.h"

int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {
    char *narrow_text = narrow(text), *narrow_format = narrow(format);
    int assigned =
        narrow_text && narrow_format ? __scan_string(narrow_text, narrow_format, arguments, 1) : EOF;
    free(narrow_text);
    free(narrow_format);
    return assigned;
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments) {
    fwide(stream, 1);
    char *narrow_format = narrow(format);
    int assigned = narrow_format ? __scan_stream(stream, narrow_format, arguments, 1) : EOF;
    free(narrow_format);
    return assigned;
}

int vwscanf(const wchar_t *format, va_list arguments) {
    return vfwscanf(stdin, format, arguments);
}

int swscanf(const wchar_t *text, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vswscanf(text, format, arguments));
}

int fwscanf(FILE *stream, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwscanf(stream, format, arguments));
}

int wscanf(const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwscanf(stdin, format, arguments));
}

// Clause 6.10. Sections are numbered as in the standard that is in force.
// -std=c17 6.10: syntax
int a;
#nonsense
//~ 2:2: error: invalid preprocessing directive #nonsense

int a;
#else
//~ 2:2: error: #else without #if

int a;
#endif
//~ 2:2: error: #endif without #if

int a;
#if 1
//~ 2:2: error: unterminated #if

int a;
#if 1
#else
#else
#endif
//~ 4:2: error: #else after #else
//~ 2:2: note: the conditional starts here

int a;
#if 1
#else
#elif 1
#endif
//~ 4:2: error: #elif after #else
//~ 2:2: note: the conditional starts here

int a;
#if 1
#endif words
//~ 3:8: warning: extra tokens at the end of #endif

int a;
#ifdef
#endif
//~ 2:7: error: macro name missing

int a;
#ifndef A B
#endif
//~ 2:11: warning: extra tokens at the end of #ifndef

int a; /* open
//~ 1:8: error: unterminated comment

// 6.10.1: conditions
int a;
#if
#endif
//~ 2:2: error: #if with no expression

int a;
#if 1.0
#endif
//~ 2:5: error: #if takes only integer constants

int a;
#if "a"
#endif
//~ 2:5: error: expected a value before '"a"' in #if

int a;
#if 1 / 0
#endif
//~ 2:7: error: division by zero in #if

int a;
#if (1, 2)
#endif
//~ 2:7: warning: ISO C does not allow the comma operator in #if

int a;
#if A = 1
#endif
//~ 2:7: error: expected an operator before '=' in #if

int a;
#if 0x7fffffffffffffff + 1
#endif
//~ 2:24: warning: overflow in #if

int a;
#if defined
#endif
//~ 2:12: error: 'defined' takes an identifier

int a;
#if (1
#endif
//~ 2:7: error: expected ')' before the end of the #if

// 6.10.2: inclusion
int a;
#include "absent.h"
//~ 2:10: error: absent.h: No such file or directory

int a;
#include absent
//~ 2:10: error: #include takes "FILENAME" or <FILENAME>

// 6.10.3: macros
int a;
#define
//~ 2:8: error: macro name missing

int a;
#define 1
//~ 2:9: error: macro names must be identifiers

int a;
#define A 1
#define A 2
//~ 3:9: warning: 'A' redefined
//~ 2:9: note: the previous definition is here

int a;
#define A 1+1
#define A 1 + 1
//~ 3:9: warning: 'A' redefined
//~ 2:9: note: the previous definition is here

int a;
#define A(b) 1
#define A(c) 1
//~ 3:9: warning: 'A' redefined
//~ 2:9: note: the previous definition is here

int a;
#define A 1
#define A() 1
//~ 3:9: warning: 'A' redefined
//~ 2:9: note: the previous definition is here

int a;
#define A+1
//~ 2:10: warning: a macro's name must be followed by white space

int a;
#define A(b, b)
//~ 2:14: error: duplicate macro parameter 'b'

int a;
#define A(b,)
//~ 2:13: error: expected a parameter name

int a;
#define A(..., b)
//~ 2:14: error: expected ')' after '...'

int a;
#define A(b) __VA_ARGS__
//~ 2:14: warning: '__VA_ARGS__' can only be in the body of a macro with '...'

int a;
#define A(__VA_ARGS__)
//~ 2:11: warning: '__VA_ARGS__' can only be in the body of a macro with '...'

int a;
#define A(b) #c
//~ 2:14: error: '#' is not followed by a macro parameter

int a;
#define A ## b
//~ 2:11: error: '##' cannot appear at either end of a macro expansion

int a;
#define A(b) b ##
//~ 2:16: error: '##' cannot appear at either end of a macro expansion

int a;
#define A(b)
A(1, 2)
//~ 3:1: error: macro 'A' takes 1 argument, but is given 2

int a;
#define A(b, c)
A(1)
//~ 3:1: error: macro 'A' takes 2 arguments, but is given 1

int a;
#define A(b, ...)
A(1)
//~ 3:1: warning: ISO C does not allow leaving out the argument for a macro's '...' before C23

int a;
#define A(b)
A(1
//~ 3:1: error: unterminated argument list invoking macro 'A'

int a;
#undef
//~ 2:7: error: macro name missing

int a;
#undef A B
//~ 2:10: warning: extra tokens at the end of #undef

// 6.10.4 to 6.10.9
int a;
#line 0
//~ 2:7: warning: ISO C does not allow a line number outside 1 to 2147483647

int a;
#line 2147483648
//~ 2:7: warning: ISO C does not allow a line number outside 1 to 2147483647

int a;
#line 0x10
//~ 2:7: error: #line takes a decimal line number

int a;
#line 1 L"a"
//~ 2:9: error: expected a file name in double quotes

int a;
#error stop
//~ 2:2: error: #error stop

int a;
#define defined
//~ 2:9: error: 'defined' cannot be used as a macro name

int a;
#define __FILE__ 1
//~ 2:9: warning: '__FILE__' redefined

int a;
#undef __STDC_VERSION__
//~ 2:8: warning: ISO C does not allow undefining a predefined macro

int a; _Pragma(1)
//~ 1:8: error: '_Pragma' takes a string literal in parentheses

// -std=c23 6.10.2 to 6.10.5
int a = __has_include("data");
//~ 1:9: error: '__has_include' can only be used in a directive

int a;
#if __has_include(data)
#endif
//~ 2:5: error: '__has_include' takes a header name in parentheses

int a;
#if __has_c_attribute(1)
#endif
//~ 2:5: error: '__has_c_attribute' takes an identifier in parentheses

int a;
#embed "absent"
//~ 2:8: error: absent: No such file or directory

int a;
#embed data
//~ 2:8: error: #embed takes "FILENAME" or <FILENAME>

int a[] = {
#embed "data" unknown
};
//~ 2:15: error: unknown #embed parameter 'unknown'

int a;
#embed "data" limit(1) limit(1)
//~ 2:24: error: 'limit' is given twice

int a;
#embed "data" limit(-1)
//~ 2:15: error: 'limit' cannot be negative

int a;
#embed "data" limit(defined A)
//~ 2:21: error: 'defined' cannot be used in an #embed parameter

int a;
#embed "data" limit()
//~ 2:15: error: expected a value before the end of the #embed parameter

int a;
#embed "data" prefix
//~ 2:15: error: 'prefix' takes balanced tokens in parentheses

int a;
#embed "data" suffix([)
//~ 2:15: error: 'suffix' takes balanced tokens in parentheses

int a[2] = {
#embed "data"
};
//~ 2:2: warning: there are too many initializers for 'int[2]'

int a;
#define A(b) __VA_OPT__(b)
//~ 2:14: warning: '__VA_OPT__' can only be in the body of a macro with '...'

int a;
#define A(...) __VA_OPT__(__VA_OPT__())
//~ 2:27: error: __VA_OPT__ may not appear inside __VA_OPT__

int a;
#define A(...) __VA_OPT__(## b)
//~ 2:27: error: '##' cannot appear at either end of a macro expansion

int a;
#define A(...) __VA_OPT__
//~ 2:26: error: expected '(' after __VA_OPT__

// -std=c23 6.10.2: the name of an attribute
int a;
#if __has_c_attribute(b::0)
#endif
//~ 2:5: error: '__has_c_attribute' takes an identifier in parentheses

// What a standard lacks, but EmbCC accepts.
// -std=c89
int a; // comment
//~ 1:8: warning: ISO C does not allow '//' comments before C99

long long a;
//~ 1:6: warning: ISO C does not allow 'long long' before C99

int a = 1LL;
//~ 1:9: warning: ISO C does not allow 'long long' before C99

_Bool a;
//~ 1:1: warning: ISO C does not allow '_Bool' before C99

_Complex double a;
//~ 1:1: warning: ISO C does not allow '_Complex' before C99

double a = 0x1p1;
//~ 1:12: warning: ISO C does not allow hexadecimal floating constants before C99

const const int a;
//~ 1:7: warning: ISO C does not allow repeating a qualifier before C99

enum { A, };
//~ 1:9: warning: ISO C does not allow a comma after the last enumerator before C99

struct s { char a : 1; };
//~ 1:17: warning: ISO C does not allow a bit-field whose type is not 'int' before C99

struct s { int b; int a[]; };
//~ 1:23: warning: ISO C does not allow flexible array members before C99

int a[1] = {[0] = 1};
//~ 1:13: warning: ISO C does not allow designators before C99

int *a = (int[]){1};
//~ 1:10: warning: ISO C does not allow compound literals before C99

void f(int a[const]);
//~ 1:13: warning: ISO C does not allow 'static' or qualifiers in brackets before C99

void f(int a[*]);
//~ 1:13: warning: ISO C does not allow '[*]' before C99

int n; void f(void) { int a[n]; }
//~ 1:29: warning: ISO C does not allow variable-length arrays before C99

int n; void f(void) { int a[1] = {n}; }
//~ 1:35: warning: ISO C does not allow a value that is not constant in the braces of an aggregate before C99

void f(void) { f(); int a; }
//~ 1:21: warning: ISO C does not allow a declaration after a statement before C99

void f(void) { for (int a;;) { } }
//~ 1:21: warning: ISO C does not allow a declaration in 'for' before C99

void f(void) { __func__; }
//~ 1:16: warning: ISO C does not allow '__func__' before C99

struct s { int b[1]; } g(void); void f(void) { g().b[0]; }
//~ 1:52: warning: ISO C does not allow the address of an array that is no lvalue before C99

a;
//~ 1:1: warning: 'a' has no type or storage class

int a;
#define A(...)
//~ 2:11: warning: ISO C does not allow macros with '...' before C99

int a;
#define A(b) b
A()
//~ 3:1: warning: ISO C does not allow empty macro arguments before C99

int a;
#line 32768
//~ 2:7: warning: ISO C does not allow a line number above 32767 before C99

// -std=c99
_Alignas(8) int a;
//~ 1:1: warning: ISO C does not allow '_Alignas' before C11

int a = _Alignof(int);
//~ 1:9: warning: ISO C does not allow '_Alignof' before C11

_Atomic int a;
//~ 1:1: warning: ISO C does not allow '_Atomic' before C11

int a = _Generic(1, int: 1);
//~ 1:9: warning: ISO C does not allow '_Generic' before C11

const void f(void) { }
//~ 1:12: warning: ISO C does not allow a definition that returns qualified 'void' before C11

_Noreturn void f(void);
//~ 1:1: warning: ISO C does not allow '_Noreturn' before C11

_Static_assert(1, "");
//~ 1:1: warning: ISO C does not allow '_Static_assert' before C11

_Thread_local int a;
//~ 1:1: warning: ISO C does not allow '_Thread_local' before C11

struct s { union { int a; }; };
//~ 1:12: warning: ISO C does not allow anonymous structures and unions before C11

typedef int t; typedef int t;
//~ 1:28: warning: ISO C does not allow repeating a typedef before C11

// -std=c17
int a = 0b1;
//~ 1:9: warning: ISO C does not allow binary constants before C23

[[deprecated]] int a;
//~ 1:1: warning: ISO C does not allow attributes in '[[]]' before C23

_Static_assert(1);
//~ 1:1: warning: ISO C does not allow a static assertion without a message before C23

enum e : int { A };
//~ 1:8: warning: ISO C does not allow an underlying type for an enumeration before C23

_BitInt(8) a;
//~ 1:1: warning: ISO C does not allow '_BitInt' before C23

void f(...);
//~ 1:8: warning: ISO C does not allow '...' without a parameter before it before C23

void f(void) { (static int){1}; }
//~ 1:17: warning: ISO C does not allow a storage class in a compound literal before C23

int a;
#warning words
//~ 2:2: warning: ISO C does not allow #warning before C23
//~ 2:2: warning: #warning words

int a;
#define A(...) __VA_OPT__()
//~ 2:16: warning: ISO C does not allow __VA_OPT__ before C23

int a =
#embed "data" limit(1)
;
//~ 2:2: warning: ISO C does not allow #embed before C23

// -std=c23: no standard has these
__int128 a;
//~ 1:1: warning: ISO C does not allow '__int128'

double a = 1.0i;
//~ 1:12: warning: ISO C does not allow this suffix

char a = '\e';
//~ 1:10: warning: ISO C does not allow this escape sequence

int a = 1 ?: 2;
//~ 1:11: warning: ISO C does not allow '?:' without a middle operand

int a[2] = {[0 ... 1] = 1};
//~ 1:16: warning: ISO C does not allow ranges

struct { int b; } a = {b: 1};
//~ 1:25: warning: ISO C does not allow a designator without '='

void f(void) { ({ 1; }); }
//~ 1:17: warning: ISO C does not allow statement expressions

void f(void) { a: &&a; }
//~ 1:19: warning: ISO C does not allow the address of a label

void *a; void f(void) { goto *a; }
//~ 1:25: warning: ISO C does not allow 'goto *'

void f(void) { __label__ a; }
//~ 1:16: warning: ISO C does not allow '__label__'

void f(void) { switch (1) { case 1 ... 2: ; } }
//~ 1:36: warning: ISO C does not allow ranges

void f(void) { __FUNCTION__; }
//~ 1:16: warning: ISO C does not allow other names for '__func__'

int a;
#define A(b...)
//~ 2:12: warning: ISO C does not allow a name before a macro's '...'

int a;
#ident "a"
//~ 2:2: warning: ISO C does not allow #ident

__extension__ __int128 a; int b = __extension__(1 ?: 2), c = 1 ?: 2;
//~ 1:64: warning: ISO C does not allow '?:' without a middle operand

// -std=c89: constants and strings
int f(void); int a = 1 ? 0 : f();
//~ 1:31: warning: ISO C does not allow an assignment, a call or a comma in a constant expression

int a = 1 || (2, 3);
//~ 1:16: warning: ISO C does not allow an assignment, a call or a comma in a constant expression

void f(void) { int a[1] = {2147483647 + 1}; }
//~ 1:39: warning: the result does not fit 'int', and wraps to -2147483648
//~ 1:39: warning: ISO C does not allow overflow in a constant expression

#define A "0123456789abcdefg"
#define B A A A A A A
char *a = B B B B B;
//~ 3:11: warning: the string has 510 characters, but ISO C promises only 509

// -std=c99: pointers
int f(int (*a)[], int (*b)[2]) { return a < b; }
//~ 1:43: warning: ISO C does not allow ordering pointers to a complete and an incomplete type before C11

// Clauses 6.5 and 6.6. Sections are numbered as in the standard that is in force.
// -std=c17 6.5.1: primary expressions
int a = b;
//~ 1:9: error: 'b' is not declared

int a = _Generic(1, default: 1, default: 2);
//~ 1:33: error: '_Generic' can have only one 'default'

struct s; int a = _Generic(1, struct s: 1, int: 2);
//~ 1:31: error: an association needs a complete type of constant size, not 'struct s'

int a = _Generic(1, int(void): 1, int: 2);
//~ 1:21: error: an association needs a complete type of constant size, not 'int (void)'

int n; void f(void) { _Generic(1, int (*)[n]: 1, int: 2); }
//~ 1:35: error: an association needs a complete type of constant size, not 'int (*)[*]'

int a = _Generic(1, int: 1, signed: 2);
//~ 1:29: error: two associations match 'int'

int a = _Generic(1, long: 1);
//~ 1:9: error: no association matches 'int'

int a = _Generic(1);
//~ 1:19: error: expected ',' before ')'

// 6.5.2.1: subscripts
int a; void f(void) { a[1]; }
//~ 1:24: error: a subscript needs an array or pointer and an integer, not 'int' and 'int'

int *a; void f(void) { a[1.0]; }
//~ 1:25: error: a subscript needs an array or pointer and an integer, not 'int *' and 'double'

int *a; void f(void) { a[a]; }
//~ 1:25: error: a subscript needs an array or pointer and an integer, not 'int *' and 'int *'

struct s *a; void f(void) { a[0]; }
//~ 1:30: error: arithmetic on a pointer to the incomplete type 'struct s'

void *a; void f(void) { a[0]; }
//~ 1:26: warning: ISO C does not allow arithmetic on a pointer to 'void' or to a function

void f(void) { f[0]; }
//~ 1:17: error: 'void (*)(void)' points to a function, and has no elements

// 6.5.2.2: calls
int a; void f(void) { a(); }
//~ 1:23: error: something of type 'int' cannot be called

struct s g(void); void f(void) { g(); }
//~ 1:34: error: the function returns the incomplete type 'struct s'

int g(int); void f(void) { g(); }
//~ 1:28: error: too few arguments to 'g': it takes 1, and has 0
//~ 1:5: note: it is declared here

int g(int); void f(void) { g(1, 2); }
//~ 1:28: error: too many arguments to 'g': it takes 1, and has 2
//~ 1:5: note: it is declared here

int g(int, ...); void f(void) { g(); }
//~ 1:33: error: too few arguments to 'g': it takes 1, and has 0
//~ 1:5: note: it is declared here

int g(int *); void f(void) { g(1.0); }
//~ 1:32: error: argument 1 of 'g' needs 'int *', but has type 'double'

int g(int *); void f(void) { g(1); }
//~ 1:32: warning: argument 1 of 'g' makes a pointer from an integer: 'int *' from 'int'

int g(char *); const char *a; void f(void) { g(a); }
//~ 1:48: warning: argument 1 of 'g' discards qualifiers: 'char *' from 'const char *'

int g(); void f(void) { g(f()); }
//~ 1:27: error: an argument cannot have type 'void'

void f(void) { g(); }
//~ 1:16: warning: implicit declaration of function 'g'

// 6.5.2.3: members
int a; void f(void) { a.b; }
//~ 1:25: error: 'int' is not a structure or union, and has no member 'b'

struct s { int b; } a; void f(void) { a.c; }
//~ 1:41: error: 'struct s' has no member 'c'

struct s { int b; } a; void f(void) { a->b; }
//~ 1:40: error: '->' needs a pointer, not 'struct s'

struct s { int b; } *a; void f(void) { a.b; }
//~ 1:42: error: 'struct s *' is a pointer, so its member 'b' needs '->'

struct s *a; void f(void) { a->b; }
//~ 1:32: error: 'struct s' is incomplete, so its member 'b' is unknown

// 6.5.2.4 and 6.5.3.1: increment and decrement
void f(void) { 1++; }
//~ 1:17: error: only an lvalue can be modified

const int a; void f(void) { --a; }
//~ 1:29: error: something of type 'const int' is read-only

int a[1]; void f(void) { a++; }
//~ 1:27: error: something of type 'int[1]' cannot be modified

struct s { int b; } a; void f(void) { a++; }
//~ 1:40: error: '+' cannot apply to 'struct s' and 'int'

_Complex double a; void f(void) { a++; }
//~ 1:36: warning: ISO C does not allow '++' and '--' on complex values

void *a; void f(void) { ++a; }
//~ 1:25: warning: ISO C does not allow arithmetic on a pointer to 'void' or to a function

// 6.5.2.5: compound literals
void f(void) { (struct s){0}; }
//~ 1:16: error: a compound literal cannot have the type 'struct s'

int n; void f(void) { (int[n]){0}; }
//~ 1:23: error: a compound literal cannot have the type 'int[*]'

int n; void f(void) { (int[][n]){0}; }
//~ 1:23: error: an array of variable-length arrays cannot have an initializer

void f(void) { (int(void)){0}; }
//~ 1:16: error: a compound literal cannot have the type 'int (void)'

int n; int *a = &(int){n};
//~ 1:24: error: the initializer of a static object must be constant

// 6.5.3.2: address and indirection
void f(void) { &1; }
//~ 1:16: error: only an lvalue or a function has an address

struct s { int b : 1; } a; void f(void) { &a.b; }
//~ 1:43: error: a bit-field has no address

void f(void) { register int a; &a; }
//~ 1:32: error: a 'register' variable has no address

void f(void) { register struct { int b; } a; &a.b; }
//~ 1:46: error: a 'register' variable has no address

void f(void) { register int a[1]; a[0]; }
//~ 1:35: warning: ISO C does not allow the address of a 'register' array

extern void a; void f(void) { &a; }
//~ 1:31: warning: ISO C does not allow the address of something of type 'void'

int a; void f(void) { *a; }
//~ 1:23: error: '*' needs a pointer, not 'int'

// 6.5.3.3: unary arithmetic
int *a; void f(void) { +a; }
//~ 1:24: error: '+' cannot apply to 'int *'

int *a; void f(void) { -a; }
//~ 1:24: error: '-' cannot apply to 'int *'

void f(void) { ~1.0; }
//~ 1:16: error: '~' cannot apply to 'double'

_Complex double a; void f(void) { ~a; }
//~ 1:35: warning: ISO C does not allow '~' on complex values

struct s { int b; } a; void f(void) { !a; }
//~ 1:40: error: a condition must be a scalar, not 'struct s'

// 6.5.3.4: sizeof and _Alignof
int a = sizeof(int(void));
//~ 1:9: warning: ISO C does not allow measuring 'void', a function or an array of unknown length

int a = sizeof(void);
//~ 1:9: warning: ISO C does not allow measuring 'void', a function or an array of unknown length

int a = sizeof(struct s);
//~ 1:9: error: 'sizeof' cannot apply to the incomplete type 'struct s'

extern int b[]; int a = sizeof b;
//~ 1:25: error: 'sizeof' cannot apply to the incomplete type 'int[]'

struct s { int b : 1; } c; int a = sizeof c.b;
//~ 1:45: error: 'sizeof' cannot apply to a bit-field

int a = _Alignof(int(void));
//~ 1:9: warning: ISO C does not allow measuring 'void', a function or an array of unknown length

int a = _Alignof(struct s);
//~ 1:9: error: '_Alignof' cannot apply to the incomplete type 'struct s'

int a = _Alignof(int[]);
//~ 1:9: warning: ISO C does not allow measuring 'void', a function or an array of unknown length

int a = _Alignof 1;
//~ 1:9: warning: ISO C does not allow the alignment of an expression

// 6.5.4: casts
struct s { int b; } a; void f(void) { (int)a; }
//~ 1:39: error: cannot cast 'struct s' to 'int'

struct s { int b; } a; void f(void) { (struct s)a; }
//~ 1:39: warning: ISO C does not allow a cast to a structure or union

union u { int b; }; void f(void) { (union u)1; }
//~ 1:36: warning: ISO C does not allow a cast to a structure or union

void f(void) { (int[1])0; }
//~ 1:16: error: cannot cast 'int' to 'int[1]'

void f(void) { (int)f(); }
//~ 1:16: error: cannot cast 'void' to 'int'

int *a; void f(void) { (double)a; }
//~ 1:24: error: cannot cast 'int *' to 'double'

void f(void) { (int *)1.0; }
//~ 1:16: error: cannot cast 'double' to 'int *'

void f(void) { (void *)f; }
//~ 1:24: warning: ISO C does not allow mixing pointers to functions and to objects

// 6.5.5 to 6.5.7: arithmetic and shifts
int *a; void f(void) { a * 2; }
//~ 1:26: error: '*' cannot apply to 'int *' and 'int'

int *a; void f(void) { 2 / a; }
//~ 1:26: error: '/' cannot apply to 'int' and 'int *'

void f(void) { 1.0 % 2; }
//~ 1:20: error: '%' cannot apply to 'double' and 'int'

int *a; void f(void) { a + a; }
//~ 1:26: error: '+' cannot apply to 'int *' and 'int *'

int *a; void f(void) { a + 1.0; }
//~ 1:26: error: '+' cannot apply to 'int *' and 'double'

int *a; void f(void) { 1 - a; }
//~ 1:26: error: '-' cannot apply to 'int' and 'int *'

struct s *a; void f(void) { a + 1; }
//~ 1:31: error: arithmetic on a pointer to the incomplete type 'struct s'

void f(void) { f + 1; }
//~ 1:18: warning: ISO C does not allow arithmetic on a pointer to 'void' or to a function

int *a; long *b; void f(void) { a - b; }
//~ 1:35: error: '-' cannot apply to 'int *' and 'long *'

int *a; _Atomic int *b; void f(void) { a - b; }
//~ 1:42: error: '-' cannot apply to 'int *' and '_Atomic int *'

void *a; void f(void) { a - a; }
//~ 1:27: warning: ISO C does not allow arithmetic on a pointer to 'void' or to a function

int (*a)[1], (*b)[]; void f(void) { a - b; }
//~ 1:39: error: arithmetic on a pointer to the incomplete type 'int[]'

void f(void) { 1.0 << 1; }
//~ 1:20: error: '<<' cannot apply to 'double' and 'int'

void f(void) { 1 >> 1.0; }
//~ 1:18: error: '>>' cannot apply to 'int' and 'double'

// 6.5.8 and 6.5.9: comparison
_Complex double a; void f(void) { a < a; }
//~ 1:37: error: '<' cannot apply to '_Complex double' and '_Complex double'

int *a; long *b; void f(void) { a < b; }
//~ 1:35: warning: comparison of distinct pointer types 'int *' and 'long *'

int *a; void *b; void f(void) { a < b; }
//~ 1:35: warning: ISO C does not allow ordering pointers to functions, or 'void *' and another pointer

int *a; void f(void) { a > 0; }
//~ 1:26: warning: ISO C does not allow ordering a pointer and 0

void f(void) { f < f; }
//~ 1:18: warning: ISO C does not allow ordering pointers to functions, or 'void *' and another pointer

struct s { int b; } a; void f(void) { a == a; }
//~ 1:41: error: '==' cannot apply to 'struct s' and 'struct s'

int *a; long *b; void f(void) { a == b; }
//~ 1:35: warning: comparison of distinct pointer types 'int *' and 'long *'

int *a; void f(void) { a == 1; }
//~ 1:26: warning: comparison between a pointer and an integer

int *a; void f(void) { a == 0.0; }
//~ 1:26: error: '==' cannot apply to 'int *' and 'double'

void *a; void f(void) { a == f; }
//~ 1:25: warning: ISO C does not allow mixing pointers to functions and to objects

// 6.5.10 to 6.5.14: bitwise and logical operators
void f(void) { 1.0 & 1; }
//~ 1:20: error: '&' cannot apply to 'double' and 'int'

int *a; void f(void) { a ^ 1; }
//~ 1:26: error: '^' cannot apply to 'int *' and 'int'

void f(void) { 1 | 1.0; }
//~ 1:18: error: '|' cannot apply to 'int' and 'double'

struct s { int b; } a; void f(void) { a && 1; }
//~ 1:39: error: a condition must be a scalar, not 'struct s'

void f(void) { 1 || f(); }
//~ 1:21: error: a condition must be a scalar, not 'void'

// 6.5.15: the conditional operator
struct s { int b; } a; void f(void) { a ? 1 : 2; }
//~ 1:39: error: a condition must be a scalar, not 'struct s'

struct s { int b; } a; struct t { int b; } c; void f(void) { 1 ? a : c; }
//~ 1:64: error: the branches of '?:' have the incompatible types 'struct s' and 'struct t'

void f(void) { 1 ? f() : 1; }
//~ 1:18: warning: ISO C does not allow '?:' with only one branch of type 'void'

int *a; long *b; void f(void) { 1 ? a : b; }
//~ 1:35: warning: the branches of '?:' have the mismatched types 'int *' and 'long *'

int *a; void f(void) { 1 ? a : 1; }
//~ 1:26: warning: the branches of '?:' have the mismatched types 'int *' and 'int'

int *a; void f(void) { 1 ? a : 1.0; }
//~ 1:26: error: the branches of '?:' have the incompatible types 'int *' and 'double'

void *a; void f(void) { 1 ? a : f; }
//~ 1:29: warning: ISO C does not allow mixing pointers to functions and to objects

// 6.5.16: assignment
void f(void) { 1 = 2; }
//~ 1:18: error: only an lvalue can be modified

int a; void f(void) { (int)a = 2; }
//~ 1:30: error: only an lvalue can be modified

const int a; void f(void) { a = 1; }
//~ 1:31: error: something of type 'const int' is read-only

int a[1], b[1]; void f(void) { a = b; }
//~ 1:34: error: something of type 'int[1]' cannot be modified

struct s { const int b; } a; void f(void) { a = a; }
//~ 1:47: error: 'struct s' has a 'const' member, and is read-only

struct s { int b; } a, g(void); void f(void) { g().b = 1; }
//~ 1:54: error: only an lvalue can be modified

struct s { int b; } a; void f(void) { a = 1; }
//~ 1:43: error: the assignment needs 'struct s', but has type 'int'

int a; void f(void) { a = f(); }
//~ 1:27: error: the assignment needs 'int', but has type 'void'

int *a; void f(void) { a = 1; }
//~ 1:28: warning: the assignment makes a pointer from an integer: 'int *' from 'int'

int *a, b; void f(void) { b = a; }
//~ 1:31: warning: the assignment makes an integer from a pointer: 'int' from 'int *'

int *a; double b; void f(void) { b = a; }
//~ 1:38: error: the assignment needs 'double', but has type 'int *'

int *a; long *b; void f(void) { a = b; }
//~ 1:37: warning: the assignment has an incompatible pointer type: 'int *' from 'long *'

int *a; unsigned *b; void f(void) { a = b; }
//~ 1:41: warning: the assignment changes the sign of what is pointed to: 'int *' from 'unsigned int *'

int *a; const int *b; void f(void) { a = b; }
//~ 1:42: warning: the assignment discards qualifiers: 'int *' from 'const int *'

void *a; volatile int *b; void f(void) { a = b; }
//~ 1:46: warning: the assignment discards qualifiers: 'void *' from 'volatile int *'

const char **a; char **b; void f(void) { a = b; }
//~ 1:46: warning: the assignment has an incompatible pointer type: 'const char **' from 'char **'

const int (*a)[1]; int (*b)[1]; void f(void) { a = b; }
//~ 1:52: warning: ISO C does not allow mixing pointers to arrays with different qualifiers before C23

void *a; void f(void) { a = f; }
//~ 1:29: warning: ISO C does not allow mixing pointers to functions and to objects

int *a; void f(void) { a *= 2; }
//~ 1:26: error: '*' cannot apply to 'int *' and 'int'

int *a; void f(void) { a += 1.0; }
//~ 1:26: error: '+' cannot apply to 'int *' and 'double'

int *a; void f(void) { a -= a; }
//~ 1:26: warning: the assignment makes a pointer from an integer: 'int *' from 'long'

int *a, b; void f(void) { b += a; }
//~ 1:29: warning: the assignment makes an integer from a pointer: 'int' from 'int *'

int *a; _Bool b; void f(void) { b += a; }
//~ 1:35: warning: ISO C does not allow adding a pointer to a truth value

double a; void f(void) { a %= 2; }
//~ 1:28: error: '%' cannot apply to 'double' and 'int'

// 6.6: constant expressions
int b; enum { A = b };
//~ 1:19: error: an enumerator's value must be an integer constant

int b; enum { A = (b = 1) };
//~ 1:22: error: an enumerator's value must be an integer constant

int g(void); enum { A = g() };
//~ 1:25: error: an enumerator's value must be an integer constant

enum { A = (1, 2) };
//~ 1:14: error: an enumerator's value must be an integer constant

enum { A = 1 / 0 };
//~ 1:14: warning: division by zero
//~ 1:14: error: an enumerator's value must be an integer constant

enum { A = 2147483647 + 1 };
//~ 1:23: warning: the result does not fit 'int', and wraps to -2147483648
//~ 1:23: warning: ISO C does not allow overflow in a constant expression

enum { A = 1.0 };
//~ 1:12: error: an enumerator's value must be an integer constant

enum { A = (int)(1.0 + 2.0) };
//~ 1:22: warning: ISO C does not allow this in place of an integer constant expression

const int b = 1; enum { A = b };
//~ 1:29: warning: ISO C does not allow this in place of an integer constant expression

int b; enum { A = 1 ? 2 : b };
//~ 1:23: warning: ISO C does not allow this in place of an integer constant expression

enum { A = (int)(long)(char *)1 };
//~ 1:31: warning: ISO C does not allow this in place of an integer constant expression

int a = 2147483647 * 2;
//~ 1:20: warning: the result does not fit 'int', and wraps to -2
//~ 1:20: warning: ISO C does not allow overflow in a constant expression

int b; int a = b;
//~ 1:16: error: the initializer of a static object must be constant

void f(void) { int b; static int *a = &b; }
//~ 1:39: error: the initializer of a static object must be constant

void f(void) { static int *a = &(int){1}; }
//~ 1:33: warning: ISO C does not allow an automatic compound literal in a static initializer

_Thread_local int b; int *a = &b;
//~ 1:31: error: the initializer of a static object must be constant

// -std=c23 6.5: nullptr
int a = nullptr;
//~ 1:9: error: the initialization needs 'int', but has type 'nullptr_t'

void f(void) { (int)nullptr; }
//~ 1:16: error: cannot cast 'nullptr_t' to 'int'

int *a; void f(void) { (typeof(nullptr))a; }
//~ 1:24: error: cannot cast 'int *' to 'nullptr_t'

int *a; typeof(nullptr) b; void f(void) { b = a; }
//~ 1:47: error: the assignment needs 'nullptr_t', but has type 'int *'

void f(void) { nullptr + 1; }
//~ 1:24: error: there is no arithmetic on 'nullptr_t'

void f(void) { *nullptr; }
//~ 1:16: error: '*' needs a pointer, not 'nullptr_t'

int *a; void f(void) { a < nullptr; }
//~ 1:26: error: '<' cannot apply to 'int *' and 'nullptr_t'

void f(void) { nullptr == 1; }
//~ 1:24: error: '==' cannot apply to 'nullptr_t' and 'int'

void f(void) { 1 ? nullptr : 0; }
//~ 1:18: error: the branches of '?:' have the incompatible types 'nullptr_t' and 'int'

// 6.5.3.6: storage classes of compound literals
void f(void) { (extern int){1}; }
//~ 1:17: error: a compound literal can only be 'static', 'register', 'constexpr' or 'thread_local'

void f(void) { (static int)1; }
//~ 1:17: error: a type name can have only type specifiers and qualifiers

void f(void) { (thread_local int){1}; }
//~ 1:16: error: a 'thread_local' compound literal in a function must be 'static'

void f(void) { &(register int){1}; }
//~ 1:16: error: a 'register' variable has no address

int a = (register int){1};
//~ 1:9: error: a compound literal outside a function cannot be 'register'

int b; void f(void) { (static int){b}; }
//~ 1:36: error: the initializer of a static object must be constant

int b; void f(void) { (constexpr int){b}; }
//~ 1:39: error: the initializer of a 'constexpr' object must be a constant expression

void f(void) { (alignas(1) int){1}; }
//~ 1:17: error: '_Alignas' cannot give less alignment than 'int' has

// -std=c17 6.3.2.3: a zero that is no null pointer constant
void *a = (long)(void *)0;
//~ 1:25: warning: the initialization makes a pointer from an integer: 'void *' from 'long'

void *a = (int)-0.0;
//~ 1:16: warning: the initialization makes a pointer from an integer: 'void *' from 'int'

int a; void *b = 1 ? 0 : a;
//~ 1:22: warning: the initialization makes a pointer from an integer: 'void *' from 'int'

int a; void *b = (0 && a) + 0L;
//~ 1:27: warning: the initialization makes a pointer from an integer: 'void *' from 'long'

void (*a)(void) = (void *)(void *)0;
//~ 1:35: warning: ISO C does not allow mixing pointers to functions and to objects

void (*a)(void) = (void *)(char *)0;
//~ 1:35: warning: ISO C does not allow mixing pointers to functions and to objects

// -std=c17 6.5.16.1: atomic void is not void
_Atomic void *a; int *b; void f(void) { a = b; }
//~ 1:45: warning: the assignment has an incompatible pointer type: '_Atomic void *' from 'int *'

_Atomic void *a; int *b; void f(void) { a == b; }
//~ 1:43: warning: comparison of distinct pointer types '_Atomic void *' and 'int *'

_Atomic void *a; int *b; void f(void) { 1 ? a : b; }
//~ 1:43: warning: the branches of '?:' have the mismatched types '_Atomic void *' and 'int *'

// -std=c17 6.2.7: a composite type ends with its scope
extern int a[]; void f(void) { extern int a[2]; } int b = sizeof a;
//~ 1:59: error: 'sizeof' cannot apply to the incomplete type 'int[]'

void f(void) { extern int a[2]; } extern int a[]; int b = sizeof a;
//~ 1:59: error: 'sizeof' cannot apply to the incomplete type 'int[]'

int a[2]; void f(void) { int a; { extern int a[]; sizeof a; } }
//~ 1:51: error: 'sizeof' cannot apply to the incomplete type 'int[]'

// -std=c17 6.6: constant expressions
enum { a = 1 << 31 };
//~ 1:14: warning: ISO C does not allow overflow in a constant expression

enum { a = (-2147483647 - 1) % -1 };
//~ 1:30: warning: ISO C does not allow overflow in a constant expression

enum { a = (unsigned)(-2147483647 - 2) * 0 };
//~ 1:35: warning: the result does not fit 'int', and wraps to 2147483647
//~ 1:40: warning: ISO C does not allow overflow in a constant expression

int a = __DBL_MAX__;
//~ 1:9: warning: ISO C does not allow overflow in a constant expression

int a[2]; void f(int n) { static int (*b)[n] = (int (*)[n++])a; }
//~ 1:58: warning: ISO C does not allow an assignment, a call or a comma in a constant expression

int a[2]; void f(int n) { static int (*b)[n] = (int (*)[sizeof(int[n = 1])])a; }
//~ 1:70: warning: ISO C does not allow an assignment, a call or a comma in a constant expression

void f(int a) { __builtin_choose_expr(1 ? 1 : a, 2, 3); }
//~ 1:43: warning: ISO C does not allow this in place of an integer constant expression

enum { a = (int)+1.0 };
//~ 1:18: warning: ISO C does not allow this in place of an integer constant expression

enum { a = (int)(double)1.0 };
//~ 1:25: warning: ISO C does not allow this in place of an integer constant expression

int (*g(void))[]; void f(void) { int (*g(void))[2]; } int a = sizeof *g();
//~ 1:63: error: 'sizeof' cannot apply to the incomplete type 'int[]'

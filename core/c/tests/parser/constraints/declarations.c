// Clauses 6.7 and 6.9. Sections are numbered as in the standard that is in force.
// -std=c17 6.7: declarations
int;
//~ 1:1: warning: this declares nothing

struct { int a; };
//~ 1:1: warning: this declares nothing

enum e { A }; enum e;
//~ 1:15: warning: ISO C does not allow declaring an enumeration again without its constants

void f(void) { int a; int a; }
//~ 1:27: error: redeclaration of 'a'
//~ 1:20: note: the earlier declaration is here

void f(int a, int a);
//~ 1:19: error: redeclaration of 'a'
//~ 1:12: note: the earlier declaration is here

void f(int a) { int a; }
//~ 1:21: error: redeclaration of 'a'
//~ 1:12: note: the earlier declaration is here

enum { A }; int A;
//~ 1:17: error: redeclaration of 'A'
//~ 1:8: note: the earlier declaration is here

typedef int t; int t;
//~ 1:20: error: redeclaration of 't'
//~ 1:13: note: the earlier declaration is here

typedef int t; typedef long t;
//~ 1:29: error: conflicting types for 't': 'long' here, and 'int' before
//~ 1:13: note: the earlier declaration is here

typedef int t[]; typedef int t[1];
//~ 1:30: error: 't' is defined as 'int[1]' here, and as 'int[]' before
//~ 1:13: note: the earlier declaration is here

int n; void f(void) { typedef int t[n]; typedef int t[n]; }
//~ 1:53: error: 't' is variably modified, and cannot be defined again
//~ 1:35: note: the earlier declaration is here

int a; long a;
//~ 1:13: error: conflicting types for 'a': 'long' here, and 'int' before
//~ 1:5: note: the earlier declaration is here

int a; const int a;
//~ 1:18: error: conflicting types for 'a': 'const int' here, and 'int' before
//~ 1:5: note: the earlier declaration is here

int f(int); int f(long);
//~ 1:17: error: conflicting types for 'f': 'int (long)' here, and 'int (int)' before
//~ 1:5: note: the earlier declaration is here

int f(char); int f();
//~ 1:18: error: conflicting types for 'f': 'int ()' here, and 'int (char)' before
//~ 1:5: note: the earlier declaration is here

void f(void) { struct s a; }
//~ 1:25: error: 'a' has the incomplete type 'struct s'

void f(void) { int a[]; }
//~ 1:20: error: 'a' has the incomplete type 'int[]'

// 6.7.1: storage classes
static extern int a;
//~ 1:8: error: a declaration can have only one storage class

typedef static int a;
//~ 1:9: error: a declaration can have only one storage class

typedef _Thread_local int a;
//~ 1:27: error: 'a' cannot be thread-local, since it is not a static or external variable

void f(void) { _Thread_local int a; }
//~ 1:34: error: 'a' cannot be thread-local, since it is not a static or external variable

_Thread_local void f(void);
//~ 1:20: error: 'f' cannot be thread-local, since it is not a static or external variable

_Thread_local int a; extern int a;
//~ 1:33: error: only some declarations of 'a' are thread-local
//~ 1:19: note: the earlier declaration is here

void f(void) { static void g(void); }
//~ 1:28: error: the function 'g' cannot be declared 'static' in a block

void f(void) { register void g(void); }
//~ 1:30: error: 'g' cannot have automatic storage

// 6.7.2: type specifiers
static a;
//~ 1:8: warning: the type of 'a' defaults to 'int'

void f(const a);
//~ 1:14: warning: the type of 'a' defaults to 'int'

int a = sizeof(const);
//~ 1:16: warning: the type defaults to 'int'

long long long a;
//~ 1:1: error: these type specifiers do not go together

short long a;
//~ 1:1: error: these type specifiers do not go together

signed unsigned a;
//~ 1:1: error: these type specifiers do not go together

int int a;
//~ 1:1: error: these type specifiers do not go together

unsigned double a;
//~ 1:1: error: these type specifiers do not go together

_Complex a;
//~ 1:1: warning: ISO C does not allow '_Complex' without a floating type

_Complex int a;
//~ 1:1: warning: ISO C does not allow '_Complex' without a floating type

typedef int t; t long a;
//~ 1:16: error: these type specifiers do not go together

// 6.7.2.1: structures and unions
struct s { };
//~ 1:8: warning: ISO C does not allow a structure or union without named members

struct s { int : 1; };
//~ 1:8: warning: ISO C does not allow a structure or union without named members

struct s { int a; int; };
//~ 1:19: warning: this declares no member

struct s { int a; struct t { int b; }; };
//~ 1:19: warning: this declares no member

struct s { int a };
//~ 1:16: warning: the last member has no ';'

struct s { struct { int a; } };
//~ 1:28: warning: the last member has no ';'

struct s { int a;; };
//~ 1:18: warning: ISO C does not allow an extra ';' among members

struct s { int a; int a; };
//~ 1:23: error: duplicate member 'a'
//~ 1:16: note: the earlier declaration is here

struct s { int a; struct { int a; }; };
//~ 1:32: error: duplicate member 'a'
//~ 1:16: note: the earlier declaration is here

struct s { struct s a; };
//~ 1:21: error: member 'a' has the incomplete type 'struct s'

struct s { void a; };
//~ 1:17: error: member 'a' has the incomplete type 'void'

struct s { int a(void); };
//~ 1:16: error: member 'a' has the function type 'int (void)'

struct s { static int a; };
//~ 1:12: error: a member can have only type specifiers and qualifiers

int n; void f(void) { struct s { int (*a)[n]; }; }
//~ 1:40: error: member 'a' has the variably modified type 'int (*)[*]', which is not supported

struct s { int a[]; };
//~ 1:16: warning: ISO C does not allow a flexible array member without another member

struct s { int a[]; int b; };
//~ 1:16: error: flexible array member 'a' is not the last member

union u { int b; int a[]; };
//~ 1:22: warning: ISO C does not allow a flexible array member in a union

struct s { int b; int a[]; }; struct t { struct s c; int d; };
//~ 1:51: warning: ISO C does not allow a member that has a flexible array member

struct s { int b; int a[]; } c[2];
//~ 1:31: warning: ISO C does not allow an array of structures with a flexible array member

struct s { int a : 33; };
//~ 1:16: error: bit-field 'a' is wider than its type 'int'

struct s { _Bool a : 2; };
//~ 1:18: error: bit-field 'a' is wider than its type '_Bool'

struct s { int a : -1; };
//~ 1:16: error: bit-field 'a' has a negative width

struct s { int a : 0; };
//~ 1:16: error: bit-field 'a' has a name but no width

struct s { int a : 1.0; };
//~ 1:20: error: a bit-field's width must be an integer constant

struct s { float a : 1; };
//~ 1:18: error: bit-field 'a' cannot have the type 'float'

struct s { _Atomic int a : 1; };
//~ 1:24: error: bit-field 'a' cannot have the type '_Atomic int'

// 6.7.2.2: enumerations
enum e { };
//~ 1:10: error: expected an identifier before '}'

enum e { A, A };
//~ 1:13: error: redeclaration of 'A'
//~ 1:10: note: the earlier declaration is here

enum e { A = 2147483648 };
//~ 1:10: warning: ISO C does not allow an enumerator outside the range of 'int' before C23

enum e { A = 2147483647, B };
//~ 1:26: warning: ISO C does not allow an enumerator outside the range of 'int' before C23

// 6.7.2.3: tags
struct s { int a; }; struct s { int a; };
//~ 1:29: error: redefinition of 'struct s'
//~ 1:8: note: the earlier definition is here

struct s { struct s { int a; } b; };
//~ 1:19: error: redefinition of 'struct s'
//~ 1:8: note: the earlier definition is here

struct s; union s *a;
//~ 1:17: error: the tag 's' already names 'struct s'
//~ 1:8: note: the earlier declaration is here

enum e *a;
//~ 1:6: warning: ISO C does not allow naming an enumeration before its definition ends

// 6.7.2.4 and 6.7.3: atomic types and qualifiers
_Atomic(int[1]) a;
//~ 1:1: error: '_Atomic' cannot qualify 'int[1]'

_Atomic(const int) a;
//~ 1:1: error: '_Atomic' cannot apply to the qualified type 'const int'

_Atomic(_Atomic int) a;
//~ 1:1: error: '_Atomic' cannot apply to the qualified type '_Atomic int'

typedef int t[1]; _Atomic t a;
//~ 1:19: error: '_Atomic' cannot qualify 'int[1]'

typedef int t(void); _Atomic t a;
//~ 1:22: error: '_Atomic' cannot qualify 'int (void)'

typedef int t(void); const t a;
//~ 1:22: warning: ISO C does not allow qualifiers on a function type

restrict int a;
//~ 1:1: error: 'restrict' needs a pointer to an object, not 'int'

void (*restrict a)(void);
//~ 1:17: error: 'restrict' needs a pointer to an object, not 'void (*)(void)'

// 6.7.4: function specifiers
inline int a;
//~ 1:12: warning: 'a' is not a function, and cannot be 'inline' or '_Noreturn'

typedef _Noreturn void t(void);
//~ 1:24: warning: 't' is not a function, and cannot be 'inline' or '_Noreturn'

void f(inline int a);
//~ 1:19: warning: 'a' is not a function, and cannot be 'inline' or '_Noreturn'

struct s { inline int a; };
//~ 1:12: error: a member can have only type specifiers and qualifiers

inline struct s { int a; };
//~ 1:1: error: these specifiers need a name to declare

inline int main(void) { return 0; }
//~ 1:12: warning: ISO C does not allow 'inline' or '_Noreturn' on 'main'

inline void f(void) { static int a; }
//~ 1:34: warning: the static 'a' can be modified, but 'f' is inline and not static

static int a; inline int f(void) { return a; }
//~ 1:43: warning: 'a' is static, but is used in 'f', which is inline and not static

inline void f(void);
//~ 1:13: warning: ISO C does not allow an inline function that is never defined

// 6.7.5: alignment
typedef _Alignas(8) int t;
//~ 1:25: error: '_Alignas' cannot apply to 't', which is not an object in memory

struct s { _Alignas(8) int a : 1; };
//~ 1:28: error: '_Alignas' cannot apply to bit-field 'a'

_Alignas(8) void f(void);
//~ 1:18: error: '_Alignas' cannot apply to 'f', which is not an object in memory

_Alignas(8) void f(void) { }
//~ 1:18: error: '_Alignas' cannot apply to the function 'f'

void f(_Alignas(8) int a);
//~ 1:24: error: '_Alignas' cannot apply to parameter 'a'

void f(void) { _Alignas(8) register int a; }
//~ 1:41: error: '_Alignas' cannot apply to 'a', which is not an object in memory

int a = sizeof(_Alignas(8) int);
//~ 1:16: error: '_Alignas' cannot apply to a type name

_Alignas(3) int a;
//~ 1:10: error: the alignment 3 is not a power of 2 from 1 to 268435456

_Alignas(1L << 40) int a;
//~ 1:10: error: the alignment 1099511627776 is not a power of 2 from 1 to 268435456

_Alignas(1) int a;
//~ 1:17: error: '_Alignas' cannot give 'a' less alignment than 'int' has

struct s { _Alignas(1) int a; };
//~ 1:28: error: '_Alignas' cannot give 'a' less alignment than 'int' has

_Alignas(struct s) int a;
//~ 1:1: error: '_Alignas' cannot apply to the incomplete type 'struct s'

// 6.7.6.2: arrays
int a[0];
//~ 1:7: warning: ISO C does not allow arrays of length 0

int a[-1];
//~ 1:7: error: the length of an array cannot be negative

int a[1.0];
//~ 1:7: error: the length of an array must be an integer, not 'double'

void a[1];
//~ 1:7: error: an array cannot have elements of type 'void'

extern struct s a[1];
//~ 1:18: error: an array cannot have elements of type 'struct s'

int a[1](void);
//~ 1:6: error: an array cannot have elements of type 'int (void)'

extern int a[][];
//~ 1:13: error: an array cannot have elements of type 'int[]'

int a[static 1];
//~ 1:6: error: only the first brackets of a parameter can hold 'static' or qualifiers

void f(int a[1][const 1]);
//~ 1:16: error: only the first brackets of a parameter can hold 'static' or qualifiers

void f(int (*a)[static 1]);
//~ 1:16: error: only the first brackets of a parameter can hold 'static' or qualifiers

void f(int a[static]);
//~ 1:20: error: expected an expression before ']'

void f(void) { int a[*]; }
//~ 1:21: error: '[*]' can only be in the parameters of a prototype

void f(int a[*]) { }
//~ 1:13: error: '[*]' can only be in the parameters of a prototype

int n; int a[n];
//~ 1:14: error: the length of an array at file scope must be constant

const int n = 1; int a[n];
//~ 1:24: warning: ISO C does not allow this in place of an integer constant expression

int n; void f(void) { static int a[n]; }
//~ 1:34: error: the size of the static 'a' is not constant

const int n = 1; void f(void) { static int a[n]; }
//~ 1:44: warning: ISO C does not allow a length here that is not an integer constant expression

int n; void f(void) { extern int (*a)[n]; }
//~ 1:36: error: 'a' has linkage, and cannot have a variably modified type

// 6.7.6.3: functions
int f(void)(void);
//~ 1:6: error: a function cannot return 'int (void)'

int f(void)[1];
//~ 1:6: error: a function cannot return 'int[1]'

void f(static int a);
//~ 1:19: error: parameter 'a' can have no storage class but 'register'

void f(_Thread_local int a);
//~ 1:26: error: parameter 'a' can have no storage class but 'register'

void f(a);
//~ 1:8: warning: parameter 'a' has no type, and this is not a definition

void (*f)(a);
//~ 1:11: warning: parameter 'a' has no type, and this is not a definition

void f(void, int);
//~ 1:12: error: 'void' must be the only parameter, and have no name or qualifier

void f(const void);
//~ 1:18: error: 'void' must be the only parameter, and have no name or qualifier

void f(register void);
//~ 1:21: error: 'void' must be the only parameter, and have no name or qualifier

void f(struct s a) { }
//~ 1:17: error: 'a' has the incomplete type 'struct s'

// 6.7.9: initialization
int a = {1, 2};
//~ 1:13: warning: there are too many initializers for 'int'

int a = {{1}};
//~ 1:10: warning: the scalar 'int' has more than one pair of braces

int a = {};
//~ 1:9: warning: ISO C does not allow an empty initializer before C23

int a[1] = {1, 2};
//~ 1:16: warning: there are too many initializers for 'int[1]'

struct { int b; } a = {1, 2};
//~ 1:27: warning: there are too many initializers for 'struct <anonymous>'

union { int b, c; } a = {1, 2};
//~ 1:29: warning: there are too many initializers for 'union <anonymous>'

char a[2] = "abc";
//~ 1:13: warning: the string is too long for 'char[2]'

int a[2] = "a";
//~ 1:12: error: a string of type 'char[2]' cannot initialize 'int[2]'

char a[2] = L"a";
//~ 1:13: error: a string of type 'int[2]' cannot initialize 'char[2]'

int a[1] = 1;
//~ 1:12: error: 'int[1]' needs an initializer in braces

struct { int b; } a = 1;
//~ 1:23: error: the initialization needs 'struct <anonymous>', but has type 'int'

struct s a = {1};
//~ 1:10: error: 'a' has the incomplete type 'struct s'

int n; void f(void) { int a[n] = {1}; }
//~ 1:27: error: the variable-length array 'a' can have no initializer but an empty one

const int n = 1; void f(void) { int a[n] = {1}; }
//~ 1:37: warning: ISO C does not allow a length here that is not an integer constant expression

void f(void) { extern int a = 1; }
//~ 1:27: error: 'a' is 'extern' in a block, and cannot have an initializer

typedef int t = 1;
//~ 1:13: error: 't' is not a variable, and cannot have an initializer

void f(void) = 0;
//~ 1:6: error: 'f' is not a variable, and cannot have an initializer

int *a = 1;
//~ 1:10: warning: the initialization makes a pointer from an integer: 'int *' from 'int'

int a = (int){1};
//~ 1:9: warning: ISO C does not allow the value of a compound literal in a static initializer

int a[2] = {[2] = 1};
//~ 1:13: error: the index is outside 'int[2]'

int a[] = {[-1] = 1};
//~ 1:12: error: the index is outside 'int[]'

int n; int a[2] = {[n] = 1};
//~ 1:21: error: an index must be an integer constant

int a[2] = {.b = 1};
//~ 1:14: error: 'int[2]' has no member 'b'

struct { int b; } a = {[0] = 1};
//~ 1:24: error: 'struct <anonymous>' is not an array, and has no index

struct { int b; } a = {.c = 1};
//~ 1:25: error: 'struct <anonymous>' has no member 'c'

struct { int b; int c[]; } a = {1, {2}};
//~ 1:28: warning: ISO C does not allow initializing a flexible array member

// 6.7.10: static assertions
_Static_assert(0, "no");
//~ 1:1: error: static assertion failed: "no"

_Static_assert(1.0, "no");
//~ 1:16: error: a static assertion must be an integer constant

_Static_assert(1, 2);
//~ 1:19: error: expected a string literal before '2'

// 6.9: external definitions
#define NOTHING
//~ 2:1: warning: ISO C does not allow a file without any declaration

int a;;
//~ 1:7: warning: ISO C does not allow an extra ';' outside a function

auto int a;
//~ 1:10: error: 'a' cannot have automatic storage

register int a;
//~ 1:14: error: 'a' is 'register' at file scope, so it needs an 'asm' label and no initializer

int a = 1; int a = 2;
//~ 1:16: error: redefinition of 'a'
//~ 1:5: note: the earlier definition is here

void f(void) { } void f(void) { }
//~ 1:23: error: redefinition of 'f'
//~ 1:6: note: the earlier definition is here

int a; static int a;
//~ 1:19: error: static declaration of 'a' follows a non-static one
//~ 1:5: note: the earlier declaration is here

static int a; int a;
//~ 1:19: error: non-static declaration of 'a' follows a static one
//~ 1:12: note: the earlier declaration is here

static void g(void); void f(void) { g(); }
//~ 1:13: warning: the static function 'g' is used but never defined

static int a[];
//~ 1:12: warning: ISO C does not allow a static tentative definition of incomplete type
//~ 1:12: warning: the array 'a' is taken to have one element

struct s a;
//~ 1:10: error: 'a' has the incomplete type 'struct s'

// 6.9.1: function definitions
typedef void t(void); t f { }
//~ 1:27: error: expected ';' before '{'

typedef void f(void) { }
//~ 1:14: error: the function 'f' can only be 'static' or 'extern'

struct s f(void) { }
//~ 1:10: error: 'f' returns the incomplete type 'struct s'

void f(int) { }
//~ 1:11: warning: ISO C does not allow a parameter without a name in a definition before C23

void f(int a) int a; { }
//~ 1:15: error: expected ';' before 'int'

void f(a) { }
//~ 1:8: warning: the type of 'a' defaults to 'int'

void f(a) int a, b; { }
//~ 1:18: error: 'b' is not a parameter of 'f'

void f(a) static int a; { }
//~ 1:22: error: parameter 'a' can have no storage class but 'register'

void f(a) int a = 1; { }
//~ 1:17: error: expected ';' before '='

void f(a, a) int a; { }
//~ 1:11: error: redeclaration of 'a'
//~ 1:18: note: the earlier declaration is here

void f(int); void f(a) long a; { }
//~ 1:29: error: parameter 'a' has type 'long', but 'int' in the prototype

void f(int); void f() { }
//~ 1:19: error: 'f' has another number of parameters in its prototype
//~ 1:6: note: the earlier declaration is here

void f(a) char a; { } void f(char);
//~ 1:28: error: conflicting types for 'f': 'void (char)' here, and 'void ()' before
//~ 1:6: note: the earlier declaration is here

void f(char); void f(a) char a; { }
//~ 1:30: warning: ISO C does not allow a prototype with a type that an old-style definition promotes

// -std=c23 6.7.2: constexpr
constexpr int a;
//~ 1:15: error: 'a' is 'constexpr', and needs an initializer

constexpr int f(void);
//~ 1:15: error: 'f' is 'constexpr', and needs an initializer

extern constexpr int a = 1;
//~ 1:1: error: a declaration can have only one storage class

thread_local constexpr int a = 1;
//~ 1:1: error: a declaration can have only one storage class

constexpr constexpr int a = 1;
//~ 1:11: error: a declaration can have only one storage class

void f(constexpr int a);
//~ 1:22: error: parameter 'a' can have no storage class but 'register'

struct s { constexpr int a; };
//~ 1:12: error: a member can have only type specifiers and qualifiers

extern const int a; constexpr int a = 1;
//~ 1:35: error: 'a' is 'constexpr', and can be declared only once
//~ 1:18: note: the earlier declaration is here

constexpr volatile int a = 1;
//~ 1:24: error: 'a' is 'constexpr', and cannot have the type 'const volatile int'

constexpr struct { _Atomic int b; } a = {1};
//~ 1:37: error: 'a' is 'constexpr', and cannot have the type 'const struct <anonymous>'

constexpr int *restrict a = nullptr;
//~ 1:25: error: 'a' is 'constexpr', and cannot have the type 'int *const restrict'

int b; constexpr int *a = &b;
//~ 1:27: error: a 'constexpr' pointer must be null

const int b = 1; constexpr int a = b;
//~ 1:36: error: the initializer of a 'constexpr' object must be a constant expression

constexpr int a = sizeof a;
//~ 1:26: error: 'a' cannot be used in its own initializer

constexpr int a = 1.0;
//~ 1:19: error: a 'constexpr' object of type 'int' cannot be initialized from 'double'

constexpr unsigned a = -1;
//~ 1:24: error: 'unsigned int' cannot hold exactly this value of type 'int', as 'constexpr' demands

constexpr char a = 256;
//~ 1:20: warning: converting 256 to 'char' changes it to 0
//~ 1:20: error: 'char' cannot hold exactly this value of type 'int', as 'constexpr' demands

constexpr bool a = 2;
//~ 1:20: error: '_Bool' cannot hold exactly this value of type 'int', as 'constexpr' demands

constexpr float a = 0.1;
//~ 1:21: error: 'float' cannot hold exactly this value of type 'double', as 'constexpr' demands

constexpr float a = 16777217;
//~ 1:21: error: 'float' cannot hold exactly this value of type 'int', as 'constexpr' demands

constexpr double a = (_Complex double)1;
//~ 1:39: error: a 'constexpr' object of type 'double' cannot be initialized from '_Complex double'

constexpr struct { int b : 3; } a = {4};
//~ 1:38: error: this bit-field of type 'int' cannot hold exactly this value, as 'constexpr' demands

constexpr unsigned char a[] = "\xff";
//~ 1:31: error: 'unsigned char' cannot hold exactly every character of this string, as 'constexpr' demands

constexpr int a = 1; void f(void) { a = 2; }
//~ 1:39: error: something of type 'const int' is read-only

// 6.7.3.3 and 6.7.3.4: enumerations and tags
enum e : float { A };
//~ 1:10: error: 'float' cannot be the underlying type of an enumeration

typedef enum { B } d; enum e : d { A };
//~ 1:32: error: 'enum <anonymous>' cannot be the underlying type of an enumeration

enum e : _BitInt(4) { A };
//~ 1:10: error: '_BitInt(4)' cannot be the underlying type of an enumeration

enum e : unsigned char { A = 256 };
//~ 1:26: error: 'A' has the value 256, which 'unsigned char' cannot hold

enum e : unsigned char { A = 255, B };
//~ 1:35: error: 'B' has the value 256, which 'unsigned char' cannot hold

enum e : bool { A = 2 };
//~ 1:17: error: 'A' has the value 2, which '_Bool' cannot hold

enum e : int; enum e : long { A };
//~ 1:20: error: 'enum e' had another underlying type before
//~ 1:6: note: the earlier declaration is here

enum e : int; enum e { A };
//~ 1:20: error: 'enum e' had another underlying type before
//~ 1:6: note: the earlier declaration is here

enum e : int a;
//~ 1:14: error: expected '{' or ';' before 'a'

enum e { A = 0xffffffffffffffff, B };
//~ 1:34: error: the value of 'B' overflows 'unsigned long'

struct s { int a; }; struct s { long a; };
//~ 1:29: error: redefinition of 'struct s' with other contents
//~ 1:8: note: the earlier definition is here

struct s { int a; }; struct s { int b; };
//~ 1:29: error: redefinition of 'struct s' with other contents
//~ 1:8: note: the earlier definition is here

enum e { A }; enum e { A = 1 };
//~ 1:20: error: redefinition of 'enum e' with other contents
//~ 1:6: note: the earlier definition is here

// 6.7.3.6: typeof
struct { int b : 1; } a; typeof(a.b) c;
//~ 1:35: error: 'typeof' cannot apply to a bit-field

// 6.7.10: type inference
auto a;
//~ 1:6: error: 'auto' needs a plain name and an initializer

auto *a = "";
//~ 1:7: error: 'auto' needs a plain name and an initializer

auto a = 1, b = 2;
//~ 1:13: error: a declaration that infers its type can declare only one name

int a; void f(void) { auto a = a; }
//~ 1:32: error: 'a' cannot be used in its own initializer

auto auto a = 1;
//~ 1:6: error: a declaration can have only one storage class

void f(void) { static auto int a = 1; }
//~ 1:16: error: a declaration can have only one storage class

auto f(void) { }
//~ 1:6: error: the function 'f' can only be 'static' or 'extern'

void f(auto a);
//~ 1:13: error: parameter 'a' can have no storage class but 'register'

// 6.7.11: initialization
int a[] = {};
//~ 1:11: warning: ISO C does not allow an empty initializer for an array of unknown length

// 6.7.13: attributes
[[nodiscard]] int a;
//~ 1:3: warning: the attribute 'nodiscard' is not allowed here

[[noreturn]] int a;
//~ 1:3: warning: the attribute 'noreturn' is not allowed here

[[deprecated]];
//~ 1:3: warning: the attribute 'deprecated' is not allowed here

[[deprecated(1)]] int a;
//~ 1:13: error: the argument of the attribute 'deprecated' must be a string literal

[[maybe_unused("why")]] int a;
//~ 1:15: error: the attribute 'maybe_unused' takes no argument

int [[deprecated]] a;
//~ 1:7: warning: the attribute 'deprecated' is not allowed here

[[unsequenced]] int a;
//~ 1:3: warning: the attribute 'unsequenced' is not allowed here

[[]] struct s { int a; };
//~ 1:1: warning: attributes for a tag go after its keyword

struct s; struct [[deprecated]] s *a;
//~ 1:33: warning: attributes can apply to a tag only where it is declared

[[fallthrough]] int a;
//~ 1:3: warning: the attribute 'fallthrough' is not allowed here

void f(void) { [[fallthrough]]; }
//~ 1:18: error: 'fallthrough' is not inside a switch

void f(void) { switch (1) { case 1: [[fallthrough]]; f(); } }
//~ 1:39: warning: 'fallthrough' is not followed by 'case' or 'default'

void f(void) { [[maybe_unused]] f(); }
//~ 1:18: warning: the attribute 'maybe_unused' is not allowed here

// 6.9.2: function definitions
void f(a) int a; { }
//~ 1:8: warning: ISO C does not allow old-style definitions since C23

void g(); void f(void) { g(1); }
//~ 1:26: error: too many arguments to 'g': it takes 0, and has 1
//~ 1:6: note: it is declared here

// -std=c23 6.7.2: constexpr, with wide integers
constexpr unsigned _BitInt(200) a = -1;
//~ 1:37: error: 'unsigned _BitInt(200)' cannot hold exactly this value of type 'int', as 'constexpr' demands

constexpr float f = 0x1000000000000000000000000000000001wb;
//~ 1:21: error: 'float' cannot hold exactly this value of type '_BitInt(134)', as 'constexpr' demands

constexpr _BitInt(200) whole = (_BitInt(200))2.0, half = (_BitInt(200))1 << 199, c = 0.5;
//~ 1:86: error: a 'constexpr' object of type '_BitInt(200)' cannot be initialized from 'double'

// -std=c17 6.7: a tag among other specifiers is only used
struct a { int b; }; const struct a;
//~ 1:22: warning: this declares nothing

struct a; static struct a;
//~ 1:11: warning: this declares nothing

struct a; _Alignas(0) struct a;
//~ 1:11: warning: this declares nothing

union a { int b; }; void f(void) { const union a; union a c; }
//~ 1:36: warning: this declares nothing

// -std=c17 6.7.6.3: _Atomic counts in a parameter
void f(_Atomic int); void f(int);
//~ 1:27: error: conflicting types for 'f': 'void (int)' here, and 'void (_Atomic int)' before
//~ 1:6: note: the earlier declaration is here

void f(int); void f(a) _Atomic int a; {}
//~ 1:36: error: parameter 'a' has type '_Atomic int', but 'int' in the prototype

void f(a) _Atomic short a; {} void f(int);
//~ 1:36: error: the prototype of 'f' does not match its old-style definition
//~ 1:6: note: the earlier declaration is here

// -std=c17 6.7.9: what may initialize an array
char a[] = ("b");
//~ 1:13: warning: ISO C does not allow initializing an array from a string that is not a bare literal

char a[] = {("b")};
//~ 1:14: warning: ISO C does not allow initializing an array from a string that is not a bare literal

_Atomic char a[] = "b";
//~ 1:20: warning: a string cannot initialize '_Atomic char[]'

// -std=c17 6.7.6.2: the value of a const object makes a length variable
const int n = 2; void f(void) { int a[n]; enum { b = sizeof a }; }
//~ 1:54: warning: ISO C does not allow this in place of an integer constant expression

const int n = 2; void f(void) { goto b; int a[n]; b:; }
//~ 1:33: warning: ISO C does not allow a jump into the scope of a name with a variably modified type

const int n = 2; void f(void) { typedef int a[n]; static a b; }
//~ 1:60: warning: ISO C does not allow a length here that is not an integer constant expression

const int n = 2; void f(void) { typedef int a[n]; struct { a *b; } c; }
//~ 1:63: warning: ISO C does not allow a member whose length is not an integer constant expression

const int n = 2; void f(void) { typedef int a[n]; typedef int a[n]; }
//~ 1:63: warning: ISO C does not allow repeating a typedef with a length that is not an integer constant expression

const int n = 2; void f(void) { (int[n]){1}; }
//~ 1:33: warning: ISO C does not allow a compound literal whose length is not an integer constant expression

const int n = 2; void f(void) { _Generic(0, int (*)[n]: 1, default: 2); }
//~ 1:45: warning: ISO C does not allow an association with a length that is not an integer constant expression

// -std=c17 6.9: a variable length is evaluated, and so uses what it names
static int g(void); void f(void) { sizeof(int[0 ? g() : 1]); }
//~ 1:12: warning: the static function 'g' is used but never defined

static int g(void); void f(void) { __typeof__(int (*)[g()]) a; }
//~ 1:12: warning: the static function 'g' is used but never defined

// -std=c23 6.7.13: attributes
[[deprecated("a", 1)]] int b;
//~ 1:17: error: expected ')' before ','

[[nodiscard("a", "b")]] int f(void);
//~ 1:16: error: expected ')' before ','

const struct [[]] a;
//~ 1:19: warning: attributes can apply to a tag only where it is declared

void f(void) { [[]] static_assert(1); }
//~ 1:21: warning: a static assertion cannot have attributes

void f(void) { if (1) a: [[]]; }
//~ 1:30: warning: ISO C does not allow attributes alone as the body of a statement

void f(void) { switch (1) { case 1: [[fallthrough]]; } }
//~ 1:39: warning: 'fallthrough' is not followed by 'case' or 'default'

void f(void) { switch (1) { case 1: { [[fallthrough]]; } f(); case 2: } }
//~ 1:41: warning: 'fallthrough' is not followed by 'case' or 'default'

void f(void) { switch (1) { case 1: do { [[fallthrough]]; } while (0); case 2: } }
//~ 1:44: warning: 'fallthrough' is not followed by 'case' or 'default'

// -std=c23 6.2.7: structures that point to each other, and differ
struct a { struct b *b; }; struct b { struct a *a; int c; } *p;
void f(void) { struct b; struct a { struct b *b; }; struct b { struct a *a; unsigned c; }; struct a *q = p->a; }
//~ 2:109: warning: the initialization has an incompatible pointer type: 'struct a *' from 'struct a *'

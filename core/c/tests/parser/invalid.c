int a = 1
int b = a +;
int c;
//~ 1:9: error: expected ';' after '1'
//~ 2:12: error: expected an expression before ';'

int f(void) { int x = 1 return x; }
//~ 1:25: error: expected ';' before 'return'

int f(int x) { if (x > ) { return y; } for (x = ; x; x++) x = "a" * 2; return 0; }
//~ 1:24: error: expected an expression before ')'
//~ 1:35: error: 'y' is not declared
//~ 1:49: error: expected an expression before ';'
//~ 1:67: error: '*' cannot apply to 'char *' and 'int'

int f(int x) { if (x { return 1; } return 0; }
//~ 1:22: error: expected ')' before '{'

int a[] = { 1, 2 3, 4 }; int b = a[0].c;
//~ 1:18: error: expected '}' before '3'

struct s { int a b; int c; }; int f(struct s *p) { return p->c; }
//~ 1:18: error: expected ';' before 'b'

struct s { int a; }
int f(void) { return 0; }
//~ 1:19: error: expected ';' after '}'

int f(void) {
  return 0;
//~ 2:11: error: expected '}' at end of input

} int x;
//~ 1:1: error: expected a declaration before '}'

int f(void) { return @ 1; }
//~ 1:22: error: stray '@' in program

char *s = "open;
int x;
//~ 1:11: error: missing terminating " character

int f(void) { else return 1; }
//~ 1:15: error: 'else' without a previous 'if'

size_t length; size_t f(size_t n, FILE *stream) { return n + length; }
//~ 1:1: error: unknown type name 'size_t'
//~ 1:35: error: unknown type name 'FILE'

int f(void) { return missing + missing * 2 + missing->member[3](); }
//~ 1:22: error: 'missing' is not declared

int f(void) { return g(1) + strlen("") + strlen(); }
//~ 1:22: warning: implicit declaration of function 'g'
//~ 1:29: warning: implicit declaration of function 'strlen'
//~ 1:42: error: too few arguments to 'strlen': it takes 1, and has 0

x; f(a) { return a; }
//~ 1:1: warning: the type of 'x' defaults to 'int'
//~ 1:4: warning: the type of 'f' defaults to 'int'
//~ 1:6: warning: the type of 'a' defaults to 'int'

long char a; unsigned float b; static extern int c; restrict int d;
//~ 1:1: error: these type specifiers do not go together
//~ 1:14: error: these type specifiers do not go together
//~ 1:39: error: a declaration can have only one storage class
//~ 1:53: error: 'restrict' needs a pointer to an object, not 'int'

int x; long x; int y = 1; int y = 2; int f(void) { return 0; } int f(void) { return 1; }
//~ 1:13: error: conflicting types for 'x': 'long' here, and 'int' before
//~ 1:5: note: the earlier declaration is here
//~ 1:31: error: redefinition of 'y'
//~ 1:20: note: the earlier definition is here
//~ 1:68: error: redefinition of 'f'
//~ 1:42: note: the earlier definition is here

int a; static int a; static int b; int b; _Thread_local int c; extern int c;
//~ 1:19: error: static declaration of 'a' follows a non-static one
//~ 1:5: note: the earlier declaration is here
//~ 1:40: error: non-static declaration of 'b' follows a static one
//~ 1:33: note: the earlier declaration is here
//~ 1:75: error: only some declarations of 'c' are thread-local
//~ 1:61: note: the earlier declaration is here

typedef int t; typedef long t; int t;
//~ 1:29: error: conflicting types for 't': 'long' here, and 'int' before
//~ 1:13: note: the earlier declaration is here
//~ 1:36: error: redeclaration of 't'
//~ 1:29: note: the earlier declaration is here

void f(int a, int a) { int b; int b; }
//~ 1:19: error: redeclaration of 'a'
//~ 1:12: note: the earlier declaration is here
//~ 1:35: error: redeclaration of 'b'
//~ 1:28: note: the earlier declaration is here

void f(int a) { int a; } void g(int a) { extern int a; }
//~ 1:21: error: redeclaration of 'a'
//~ 1:12: note: the earlier declaration is here
//~ 1:53: error: redeclaration of 'a'
//~ 1:37: note: the earlier declaration is here

int f(int); int f(a) long a; { return 0; }
//~ 1:27: error: parameter 'a' has type 'long', but 'int' in the prototype

int f(a) int b; { return 0; }
//~ 1:7: warning: the type of 'a' defaults to 'int'
//~ 1:14: error: 'b' is not a parameter of 'f'

void f(void, int); void g(static int x); int h(void)[3]; int i[3](void);
//~ 1:12: error: 'void' must be the only parameter, and have no name or qualifier
//~ 1:38: error: parameter 'x' can have no storage class but 'register'
//~ 1:47: error: a function cannot return 'int[3]'
//~ 1:63: error: an array cannot have elements of type 'int (void)'

void v; struct s incomplete; void f(void) { struct s local; int a[]; }
//~ 1:54: error: 'local' has the incomplete type 'struct s'
//~ 1:65: error: 'a' has the incomplete type 'int[]'
//~ 1:6: error: 'v' has the incomplete type 'void'
//~ 1:18: error: 'incomplete' has the incomplete type 'struct s'

struct s f(struct s p) { }
//~ 1:10: error: 'f' returns the incomplete type 'struct s'
//~ 1:21: error: 'p' has the incomplete type 'struct s'

int a[-1]; int b[1.5]; int n; int c[n]; char d[1L << 62][4];
//~ 1:7: error: the length of an array cannot be negative
//~ 1:18: error: the length of an array must be an integer, not 'double'
//~ 1:37: error: the length of an array at file scope must be constant
//~ 1:47: error: the array of 'char[4]' is too large

void f(int n) { static int a[n]; extern int b[n]; int c[n] = {0}; struct { int m[n]; } d; }
//~ 1:28: error: the size of the static 'a' is not constant
//~ 1:45: error: 'b' has linkage, and cannot have a variably modified type
//~ 1:55: error: the variable-length array 'c' can have no initializer but an empty one
//~ 1:80: error: member 'm' has the variably modified type 'int[*]', which is not supported

_BitInt(0) a; _BitInt(1) b; unsigned _BitInt(65536) c; long _BitInt(8) d; struct { _BitInt(9) e : 10; _BitInt(200) f : 129; } s;
//~ 1:9: error: the width of a '_BitInt' must be from 1 to 65535
//~ 1:15: error: a signed '_BitInt' needs at least 2 bits
//~ 1:46: error: the width of a '_BitInt' must be from 1 to 65535
//~ 1:56: error: these type specifiers do not go together
//~ 1:95: error: bit-field 'e' is wider than its type '_BitInt(9)'
//~ 1:116: error: bit-field 'f' is wider than 128 bits, which is not supported

#pragma scalar_storage_order big-endian
struct { long double a; } x; struct { int b; } y; int *p = &y.b; typedef struct s __attribute__((scalar_storage_order("big-endian"))) t;
//~ 2:22: error: storing 'long double' in the reverse byte order is not supported
//~ 2:60: error: a scalar that is stored in the reverse byte order has no address
//~ 2:135: error: 'scalar_storage_order' must be on the definition of a structure or union

register int r; register int *s asm("rbx"); int **p = &s; int w(void) __attribute__((weakref("x")));
//~ 1:14: error: 'r' is 'register' at file scope, so it needs an 'asm' label and no initializer
//~ 1:55: error: a 'register' variable has no address
//~ 1:63: error: a 'weakref' must be static, name its target, and have no definition

int a = __builtin_clzg(-1), b = __builtin_ffsg(1u); int f(int n, ...) { return __builtin_va_arg_pack(); }
//~ 1:9: error: the arguments do not suit '__builtin_clzg'
//~ 1:33: error: the arguments do not suit '__builtin_ffsg'
//~ 1:80: error: '__builtin_va_arg_pack' is supported only in a function that also has an external definition

register int r asm("rbx"); void f(void) { static int g(void); _Thread_local int t; extern int e = 1; }
//~ 1:54: error: the function 'g' cannot be declared 'static' in a block
//~ 1:81: error: 't' cannot be thread-local, since it is not a static or external variable
//~ 1:95: error: 'e' is 'extern' in a block, and cannot have an initializer

void f(void) { int g(void) { return 1; } g(); }
//~ 1:20: error: the nested function 'g' is not supported

struct s { int a; }; struct s { int b; }; union s *u; enum e { A }; enum e { B, A };
//~ 1:29: error: redefinition of 'struct s'
//~ 1:8: note: the earlier definition is here
//~ 1:49: error: the tag 's' already names 'struct s'
//~ 1:8: note: the earlier declaration is here
//~ 1:74: error: redefinition of 'enum e'
//~ 1:60: note: the earlier definition is here
//~ 1:81: error: redeclaration of 'A'
//~ 1:64: note: the earlier declaration is here

struct s { int a, a; struct { int a; }; struct s self; int f(void); int open[]; int last; };
//~ 1:50: error: member 'self' has the incomplete type 'struct s'
//~ 1:60: error: member 'f' has the function type 'int (void)'
//~ 1:73: error: flexible array member 'open' is not the last member
//~ 1:19: error: duplicate member 'a'
//~ 1:16: note: the earlier declaration is here
//~ 1:35: error: duplicate member 'a'
//~ 1:16: note: the earlier declaration is here

struct s { int a : 33, b : -1, c : 0; float d : 1; _Bool e : 2; };
//~ 1:16: error: bit-field 'a' is wider than its type 'int'
//~ 1:24: error: bit-field 'b' has a negative width
//~ 1:32: error: bit-field 'c' has a name but no width
//~ 1:45: error: bit-field 'd' cannot have the type 'float'
//~ 1:58: error: bit-field 'e' is wider than its type '_Bool'

int n; enum { A = n, B = 1.5 }; _Static_assert(sizeof(int) == 2, "small"); _Static_assert(n, "");
//~ 1:19: error: an enumerator's value must be an integer constant
//~ 1:26: error: an enumerator's value must be an integer constant
//~ 1:33: error: static assertion failed: "small"
//~ 1:91: error: a static assertion must be an integer constant

void f(int i, float d, int *p, struct s { int m; } s) { d % 2; p * 2; p + p; s + 1; ~d; -p; !s; *i; i(); i[i]; }
//~ 1:59: error: '%' cannot apply to 'float' and 'int'
//~ 1:66: error: '*' cannot apply to 'int *' and 'int'
//~ 1:73: error: '+' cannot apply to 'int *' and 'int *'
//~ 1:80: error: '+' cannot apply to 'struct s' and 'int'
//~ 1:85: error: '~' cannot apply to 'float'
//~ 1:89: error: '-' cannot apply to 'int *'
//~ 1:94: error: a condition must be a scalar, not 'struct s'
//~ 1:97: error: '*' needs a pointer, not 'int'
//~ 1:101: error: something of type 'int' cannot be called
//~ 1:107: error: a subscript needs an array or pointer and an integer, not 'int' and 'int'

void f(int *p, long *q, struct s *r) { p - q; r + 1; p == q; p == 1; *r; }
//~ 1:42: error: '-' cannot apply to 'int *' and 'long *'
//~ 1:49: error: arithmetic on a pointer to the incomplete type 'struct s'
//~ 1:56: warning: comparison of distinct pointer types 'int *' and 'long *'
//~ 1:64: warning: comparison between a pointer and an integer
//~ 1:70: error: a value of the incomplete type 'struct s' cannot be used

struct s { int m; } s, *p; struct t *q; int i = sizeof(s.x + p.m + s->m + q->m + i.m);
//~ 1:58: error: 'struct s' has no member 'x'
//~ 1:64: error: 'struct s *' is a pointer, so its member 'm' needs '->'
//~ 1:69: error: '->' needs a pointer, not 'struct s'
//~ 1:78: error: 'struct t' is incomplete, so its member 'm' is unknown
//~ 1:84: error: 'int' is not a structure or union, and has no member 'm'

struct s { const int m; } s; const int c; int a[2]; void f(void) { c = 1; s = s; a = 0; 1 = 2; (c + 1)++; }
//~ 1:70: error: something of type 'const int' is read-only
//~ 1:77: error: 'struct s' has a 'const' member, and is read-only
//~ 1:84: error: something of type 'int[2]' cannot be modified
//~ 1:91: error: only an lvalue can be modified
//~ 1:103: error: only an lvalue can be modified

struct s { int m : 1; } s, g(void); void f(register int r) { &s.m; &r; &1; sizeof s.m; g().m = 1; }
//~ 1:62: error: a bit-field has no address
//~ 1:68: error: a 'register' variable has no address
//~ 1:72: error: only an lvalue or a function has an address
//~ 1:85: error: 'sizeof' cannot apply to a bit-field
//~ 1:94: error: only an lvalue can be modified

void f(int *p, const int *c, long *l, unsigned *u) { p = c; p = l; p = u; p = 1; int i = p; p = 1.0; }
//~ 1:58: warning: the assignment discards qualifiers: 'int *' from 'const int *'
//~ 1:65: warning: the assignment has an incompatible pointer type: 'int *' from 'long *'
//~ 1:72: warning: the assignment changes the sign of what is pointed to: 'int *' from 'unsigned int *'
//~ 1:79: warning: the assignment makes a pointer from an integer: 'int *' from 'int'
//~ 1:90: warning: the initialization makes an integer from a pointer: 'int' from 'int *'
//~ 1:97: error: the assignment needs 'int *', but has type 'double'

struct s { int m; } s; void g(int, char *); void f(void) { g(1); g(1, "", 2); g(s, 0); int i = g(1, 0); }
//~ 1:60: error: too few arguments to 'g': it takes 2, and has 1
//~ 1:29: note: it is declared here
//~ 1:66: error: too many arguments to 'g': it takes 2, and has 3
//~ 1:29: note: it is declared here
//~ 1:81: error: argument 1 of 'g' needs 'int', but has type 'struct s'
//~ 1:96: error: the initialization needs 'int', but has type 'void'

struct s { int m; } s; void f(int *p) { (int)s; (struct s)1; (float)p; (int[2])p; 1 ? s : 1; 1 ? p : 1; }
//~ 1:41: error: cannot cast 'struct s' to 'int'
//~ 1:49: error: cannot cast 'int' to 'struct s'
//~ 1:62: error: cannot cast 'int *' to 'float'
//~ 1:72: error: cannot cast 'int *' to 'int[2]'
//~ 1:85: error: the branches of '?:' have the incompatible types 'struct s' and 'int'
//~ 1:96: warning: the branches of '?:' have the mismatched types 'int *' and 'int'

int a = sizeof(struct s); int b = _Generic(1, long: 1); int c = _Generic(1, int: 1, signed: 2);
//~ 1:9: error: 'sizeof' cannot apply to the incomplete type 'struct s'
//~ 1:35: error: no association matches 'int'
//~ 1:85: error: two associations match 'int'

int f(int x) { return x / 0 + (x << 32) + (x >> -1); }
//~ 1:25: warning: division by zero
//~ 1:34: warning: the shift count is not less than the width of 'int'
//~ 1:46: warning: the shift count is negative

void f(void) { return 1; } int g(void) { return; }
//~ 1:16: warning: 'f' returns 'void', but this is a value of type 'int'
//~ 1:42: warning: 'g' returns 'int', but there is no value here

void f(void) { break; } void g(void) { continue; } void h(void) { case 1: ; } void i(void) { default: ; }
//~ 1:16: error: 'break' is not inside a loop or switch
//~ 1:40: error: 'continue' is not inside a loop
//~ 1:67: error: 'case' is not inside a switch
//~ 1:94: error: 'default' is not inside a switch

void f(int x) { switch (x) { case 1: case 0 ... 2: default: default: case x: ; } switch (1.0) ; }
//~ 1:61: error: a switch can have only one 'default'
//~ 1:30: note: the earlier definition is here
//~ 1:75: error: a case label must be an integer constant
//~ 1:30: error: duplicate case value 1
//~ 1:38: note: the other case is here
//~ 1:90: error: a switch needs an integer, not 'double'

void f(void) { goto nowhere; twice: twice: ; }
//~ 1:37: error: redefinition of label 'twice'
//~ 1:30: note: the earlier definition is here
//~ 1:21: error: the label 'nowhere' is never defined

void f(int n) { goto in; int a[n]; in: switch (n) { int b[n]; case 1: ; } goto on; ({ on: 1; }); }
//~ 1:63: error: cannot jump into the scope of a name with a variably modified type
//~ 1:57: note: it starts here
//~ 1:17: error: cannot jump into the scope of a name with a variably modified type
//~ 1:30: note: it starts here
//~ 1:75: error: cannot jump into a statement expression
//~ 1:85: note: it starts here

int x = ({ 1; }); void *p = &&label;
//~ 1:10: error: a statement expression must be inside a function
//~ 1:31: error: the label 'label' is outside any function

int n, a = n, *b = &n + n; _Thread_local int t; int *c = &t; char d = (char)(long)&n;
//~ 1:12: error: the initializer of a static object must be constant
//~ 1:23: error: the initializer of a static object must be constant
//~ 1:58: error: the initializer of a static object must be constant
//~ 1:83: error: the initializer of a static object must be constant

void f(void) { int local; static int *p = &local; }
//~ 1:43: error: the initializer of a static object must be constant

int a[2] = {1, 2, 3, 4}; char s[2] = "abc"; int b[2] = 1; int c = {1, 2};
//~ 1:19: warning: there are too many initializers for 'int[2]'
//~ 1:38: warning: the string is too long for 'char[2]'
//~ 1:56: error: 'int[2]' needs an initializer in braces
//~ 1:71: warning: there are too many initializers for 'int'

int a[2] = {[2] = 1}; struct { int m; } s = {.x = 1}; struct { int m; } t = {[0] = 1}; int u[1 << 30] = {[0 ... 1 << 29] = 1};
//~ 1:13: error: the index is outside 'int[2]'
//~ 1:47: error: 'struct <anonymous>' has no member 'x'
//~ 1:78: error: 'struct <anonymous>' is not an array, and has no index
//~ 1:106: error: ranges in one initializer can set at most 4194304 values

struct s { int n, open[]; }; void f(void) { struct s local = {1, {2}}; } struct s many[] = {{1, {2}}};
//~ 1:54: error: only a static structure can have its flexible array member initialized
//~ 1:83: error: only a static structure can have its flexible array member initialized

int a __attribute__((unheard_of)); void f(void) __attribute__((target_clones)); int b __attribute__((aligned(3)));
//~ 1:22: warning: unknown attribute 'unheard_of' is ignored
//~ 1:64: error: the attribute 'target_clones' is not supported
//~ 1:110: error: the alignment 3 is not a power of 2 from 1 to 268435456

typedef int v __attribute__((vector_size(12))); typedef float m __attribute__((mode(QI))); _Decimal32 d;
//~ 1:42: error: a vector must have a power of 2 elements, and at most 1024
//~ 1:85: error: the mode 'QI' is not supported for 'float'
//~ 1:92: error: the type '_Decimal32' is not supported

static int a __attribute__((weak)); int b __attribute__((alias("absent")));
//~ 1:12: error: 'a' is static, and cannot be weak
//~ 1:41: error: 'b' is an alias of 'absent', which this file does not define

#pragma pack(3)
#pragma scalar_storage_order middle-endian
//~ 1:9: warning: malformed '#pragma pack' is ignored
//~ 2:9: warning: malformed '#pragma scalar_storage_order' is ignored

void f(int x) { asm("%[absent]" : "r"(x), "=r"(1) : "=r"(x)); }
//~ 1:35: error: outputs, and only outputs, have '=' or '+' in their constraint
//~ 1:48: error: an 'asm' output must be an lvalue
//~ 1:53: error: outputs, and only outputs, have '=' or '+' in their constraint
//~ 1:21: error: no operand is named 'absent'

void f(int x) { __builtin_unheard_of(); __builtin_clz(); __builtin_isnan(x); __builtin_va_arg(x, int); }
//~ 1:17: error: the builtin '__builtin_unheard_of' is not supported
//~ 1:41: error: too few arguments to '__builtin_clz': it takes 1, and has 0
//~ 1:58: error: the arguments do not suit '__builtin_isnan'
//~ 1:95: error: a 'va_list' is needed here, not 'int'

void f(__builtin_va_list list) { __builtin_va_start(list, list); __builtin_va_arg(list, char); }
//~ 1:34: error: 'va_start' must be in a function whose parameters end in '...'
//~ 1:66: warning: 'char' is promoted to 'int' when passed through '...'

static void never(void); int open[]; void f(void) { never(); }
//~ 1:13: warning: the static function 'never' is used but never defined
//~ 1:30: warning: the array 'open' is taken to have one element

int f(a) _Static_assert
(1, "");
//~ 1:10: error: expected a parameter's declaration or '{' before '_Static_assert'

_Alignas(8) typedef int t; _Alignas(1) int a; _Alignas(struct s) int b; _Atomic(const int) c; unsigned w[] = L"w";
//~ 1:25: error: '_Alignas' cannot apply to 't', which is not an object in memory
//~ 1:44: error: '_Alignas' cannot give 'a' less alignment than 'int' has
//~ 1:47: error: '_Alignas' cannot apply to the incomplete type 'struct s'
//~ 1:73: error: '_Atomic' cannot apply to the qualified type 'const int'
//~ 1:110: error: a string of type 'int[2]' cannot initialize 'unsigned int[]'

int f(void) { __attribute__((musttail)) return f(); }
//~ 1:30: warning: unknown attribute 'musttail' is ignored

void f(int a) { if (a) __attribute__((likely)) { f(0); } __attribute__((unroll)) for (;;) f(1); }
//~ 1:39: warning: unknown attribute 'likely' is ignored
//~ 1:73: warning: unknown attribute 'unroll' is ignored

unsigned char byte;
struct a { byte b; };
void f(byte c) { byte *d = &c; }
//~ 2:12: error: 'byte' is not a type
//~ 1:15: note: it is declared here, without 'typedef'

typedef struct { char c; int i; } t __attribute__((packed)); __attribute__((packed)) struct s { int i; };
struct u { char c; __attribute__((aligned(16))) struct { int i; }; char d; int *__attribute__((packed)) p; };
_Static_assert(sizeof(t) == 8 && sizeof(struct u) == 24, ""); struct { int i; } __attribute__((used)) v;
//~ 1:52: warning: the attribute 'packed' is ignored on a typedef name
//~ 1:77: warning: the attribute 'packed' is ignored; one for a tag goes after its keyword or its '}'
//~ 2:35: warning: the attribute 'aligned' is ignored; one for a tag goes after its keyword or its '}'
//~ 2:96: warning: the attribute 'packed' is ignored inside a declarator
//~ 3:96: warning: the attribute 'used' is ignored on a structure or union

int a __attribute__((constructor, noreturn)); void (*b[2])(void) __attribute__((noreturn, noinline));
static int c __attribute__((visibility("hidden"), cleanup(b))); enum e { E __attribute__((weak)) } __attribute__((cold));
//~ 1:22: warning: the attribute 'constructor' is ignored on a static or external variable
//~ 1:35: warning: the attribute 'noreturn' is ignored on a static or external variable
//~ 1:91: warning: the attribute 'noinline' is ignored on a static or external variable
//~ 2:29: warning: the attribute 'visibility' is ignored; it is only for what has external linkage
//~ 2:51: warning: the attribute 'cleanup' is ignored on a static or external variable
//~ 2:91: warning: the attribute 'weak' is ignored on an enumerator
//~ 2:115: warning: the attribute 'cold' is ignored on an enumeration

void f(int a __attribute__((aligned(8)))) { int b __attribute__((section("s"), weak)); c: __attribute__((pure)); }
typedef int t __attribute__((section("s"))); void g(int a) { if (a) __attribute__((fallthrough)); }
//~ 1:29: error: the attribute 'aligned' cannot apply to a parameter
//~ 1:66: error: the attribute 'section' cannot apply to an automatic variable
//~ 1:80: error: the attribute 'weak' cannot apply to an automatic variable
//~ 1:106: warning: the attribute 'pure' is ignored on a label
//~ 2:30: error: the attribute 'section' cannot apply to a typedef name
//~ 2:84: error: 'fallthrough' is not inside a switch

int f(int) __attribute__((malloc, sentinel)), a __attribute__((tls_model("local-exec")));
void g(void) __attribute__((warn_unused_result)), *(*h)(int, ...) __attribute__((alloc_size(1), sentinel));
union __attribute__((transparent_union)) u { char c; int i; }; typedef int t __attribute__((transparent_union));
int b __attribute__((visibility("hidden"))); extern int b __attribute__((visibility("default")));
//~ 1:27: warning: the attribute 'malloc' is ignored; it is only for a function that returns a pointer
//~ 1:35: warning: the attribute 'sentinel' is ignored; it is only for a function with a '...'
//~ 1:64: warning: the attribute 'tls_model' is ignored; it is only for a thread-local variable
//~ 2:29: warning: the attribute 'warn_unused_result' is ignored; it is only for a function with a result
//~ 3:22: warning: the attribute 'transparent_union' is ignored; it is only for a union that its first member fills
//~ 3:93: warning: the attribute 'transparent_union' is ignored; it is only for a union that its first member fills
//~ 4:57: warning: 'b' keeps the visibility that it had

struct __attribute__((deprecated)) s { struct s *next; }; enum e { E } __attribute__((deprecated("why")));
typedef int t __attribute__((deprecated)), u __attribute__((unavailable));
struct s; struct s a; enum e b; int c = sizeof(t); void f(t) __attribute__((deprecated));
t g(void) __attribute__((deprecated)); [[deprecated]] struct s *h(void); u i __attribute__((deprecated));
//~ 3:18: warning: 's' is deprecated
//~ 1:36: note: it is declared here
//~ 3:28: warning: 'e' is deprecated: why
//~ 1:64: note: it is declared here
//~ 3:48: warning: 't' is deprecated
//~ 2:13: note: it is declared here
//~ 3:59: warning: 't' is deprecated
//~ 2:13: note: it is declared here
//~ 4:74: error: 'u' is unavailable
//~ 2:44: note: it is declared here

#define D struct s { int x __attribute__((unavailable)), y; }; typedef int t; enum { E }; int f(void) __attribute__((deprecated));
#define G int g(int a[], int b) { return sizeof b; }
D G t h(struct s s) { return s.y + E + f(); }
//~ 3:40: warning: 'f' is deprecated
//~ 3:1: note: it is declared here

void f(void) __attribute__((noinline(1), section, alloc_size()));
//~ 1:29: error: the attribute 'noinline' takes no argument
//~ 1:42: error: the attribute 'section' needs an argument
//~ 1:51: error: the attribute 'alloc_size' needs an argument

int *a __attribute__((mode(SI))), b[2] __attribute__((mode(QI))); enum __attribute__((mode(XX))) e { E };
//~ 1:28: error: the mode 'SI' is not supported for 'int *'
//~ 1:60: error: the mode 'QI' is not supported for 'int[2]'
//~ 1:92: error: the mode 'XX' is not supported for 'int'

void f(int, char *, ...) __attribute__((format(printf, 1, 3))), g(char *, ...) __attribute__((format(printf, 1, 2 + 1)));
void h(char *, int) __attribute__((nonnull(1, 2))), i(char *) __attribute__((nonnull(0)));
//~ 1:6: warning: 'format' names parameter 1, which is not a string
//~ 1:65: warning: 'format' names parameter 3, which is not the '...'
//~ 2:6: warning: 'nonnull' names parameter 2, which is not a pointer
//~ 2:86: warning: parameters are numbered from 1

int f(void) __attribute__((unavailable("use g"))); int (*p)(void) = f;
//~ 1:69: error: 'f' is unavailable: use g
//~ 1:5: note: it is declared here

void f(const int a, _Bool *b) { __asm__("" : "=r"(a)); char *c = b; }
//~ 1:51: error: something of type 'const int' is read-only
//~ 1:66: warning: the initialization has an incompatible pointer type: 'char *' from '_Bool *'

void f(int n) { static int a = (int){n}, *b = &(int){n}; static union u { int m; } c = (union u)n; }
//~ 1:32: error: the initializer of a static object must be constant
//~ 1:47: error: the initializer of a static object must be constant
//~ 1:97: error: the initializer of a static object must be constant

int a, b, w __attribute__((weak)), s __attribute__((alias("a"))); extern char first[], last[];
int c = &a + 1 == &b, d = &w == &a, e = &s == &a, f = first == last, g = "b" == "ab" + 1, h = &a < &b;
//~ 2:16: error: the initializer of a static object must be constant
//~ 2:30: error: the initializer of a static object must be constant
//~ 2:44: error: the initializer of a static object must be constant
//~ 2:61: error: the initializer of a static object must be constant
//~ 2:78: error: the initializer of a static object must be constant
//~ 2:98: error: the initializer of a static object must be constant

void f(int n) { const int a = n; const volatile int b = 1; int c = 1; static int d = a, e = b, g = c; }
//~ 1:86: error: the initializer of a static object must be constant
//~ 1:93: error: the initializer of a static object must be constant
//~ 1:100: error: the initializer of a static object must be constant

#define TEXT(x) #x
#define WITH(x) "with " TEXT(x)
#pragma message "built " WITH(__LINE__)
_Pragma("message(\"to do\")") int a;
#pragma message 1
//~ 3:9: note: #pragma message: built with 3
//~ 4:1: note: #pragma message: to do
//~ 5:9: warning: malformed '#pragma message' is ignored

void *f(int, char *) __attribute__((alloc_size(1, 2))), *g(long) __attribute__((__alloc_size__(2), alloc_align(1)));
void h(const char *, int) __attribute__((access(read_only, 1, 2), access(write_only, 1), access(none, 2, 1)));
void i(char *) __attribute__((access(read, 1))); char *j(int) __attribute__((format_arg(1)));
void *k(int) __attribute__((alloc_size(1, 1, 1)));
//~ 1:7: warning: 'alloc_size' names parameter 2, which is not an integer
//~ 1:58: warning: 'alloc_size' names parameter 2, which is not an integer
//~ 2:6: warning: 'access' names parameter 1, which is not a pointer to something that can be changed
//~ 2:6: warning: 'access' names parameter 2, which is not a pointer
//~ 2:6: warning: 'access' names parameter 1, which is not an integer
//~ 3:38: error: the mode 'read' is not 'none', 'read_only', 'read_write' or 'write_only'
//~ 4:44: error: expected ')' before ','

void f(void) __attribute__((target("bmi2,sse4.2", "arch=haswell"))), g(void) __attribute__((target("avx2,no-sse")));
//~ 1:100: error: 'no-sse' is not supported in the attribute 'target'

#pragma weak before
void before(void), after(void);
#pragma weak after
int a = before ? 1 : 2, b = !after;
//~ 4:16: error: the initializer of a static object must be constant
//~ 4:29: error: the initializer of a static object must be constant

// Clause 6.8.
// -std=c17 6.8.1: labels
void f(void) { case 1: ; }
//~ 1:16: error: 'case' is not inside a switch

void f(void) { default: ; }
//~ 1:16: error: 'default' is not inside a switch

void f(void) { a: ; a: ; }
//~ 1:21: error: redefinition of label 'a'
//~ 1:16: note: the earlier definition is here

void f(void) { a: int b; }
//~ 1:19: warning: ISO C does not allow a label before a declaration before C23

void f(void) { a: }
//~ 1:17: warning: ISO C does not allow a label at the end of a block before C23

// 6.8.4: selection
struct s { int b; } a; void f(void) { if (a) { } }
//~ 1:43: error: a condition must be a scalar, not 'struct s'

void f(void) { if (f()) { } }
//~ 1:20: error: a condition must be a scalar, not 'void'

void f(void) { if (1) int a; }
//~ 1:23: error: expected an expression before 'int'

void f(void) { switch (1.0) { } }
//~ 1:24: error: a switch needs an integer, not 'double'

int *a; void f(void) { switch (a) { } }
//~ 1:32: error: a switch needs an integer, not 'int *'

int a; void f(void) { switch (a) { case a: ; } }
//~ 1:41: error: a case label must be an integer constant

void f(void) { switch (1) { case 1.0: ; } }
//~ 1:34: error: a case label must be an integer constant

void f(void) { switch (1) { case 1: case 1: ; } }
//~ 1:37: error: duplicate case value 1
//~ 1:29: note: the other case is here

void f(void) { switch (1u) { case -1: case 4294967295: ; } }
//~ 1:39: error: duplicate case value 4294967295
//~ 1:30: note: the other case is here

void f(void) { switch (1) { default: ; default: ; } }
//~ 1:40: error: a switch can have only one 'default'
//~ 1:29: note: the earlier definition is here

int n; void f(void) { switch (1) { int a[n]; case 1: ; } }
//~ 1:46: error: cannot jump into the scope of a name with a variably modified type
//~ 1:40: note: it starts here

// 6.8.5: iteration
struct s { int b; } a; void f(void) { while (a) { } }
//~ 1:46: error: a condition must be a scalar, not 'struct s'

struct s { int b; } a; void f(void) { do { } while (a); }
//~ 1:53: error: a condition must be a scalar, not 'struct s'

struct s { int b; } a; void f(void) { for (; a;) { } }
//~ 1:46: error: a condition must be a scalar, not 'struct s'

void f(void) { for (static int a;;) { } }
//~ 1:21: warning: ISO C does not allow declaring in 'for' what is not an automatic variable before C23

void f(void) { for (typedef int t;;) { } }
//~ 1:21: warning: ISO C does not allow declaring in 'for' what is not an automatic variable before C23

void f(void) { for (enum { A } a;;) { } }
//~ 1:21: warning: ISO C does not allow declaring in 'for' what is not an automatic variable before C23

// 6.8.6: jumps
void f(void) { goto a; }
//~ 1:21: error: the label 'a' is never defined

int n; void f(void) { goto a; int b[n]; a: ; }
//~ 1:23: error: cannot jump into the scope of a name with a variably modified type
//~ 1:35: note: it starts here

int n; void f(void) { goto a; typedef int t[n]; a: ; }
//~ 1:23: error: cannot jump into the scope of a name with a variably modified type
//~ 1:43: note: it starts here

void f(void) { continue; }
//~ 1:16: error: 'continue' is not inside a loop

void f(void) { switch (1) { default: continue; } }
//~ 1:38: error: 'continue' is not inside a loop

void f(void) { break; }
//~ 1:16: error: 'break' is not inside a loop or switch

void f(void) { return 1; }
//~ 1:16: warning: 'f' returns 'void', but this is a value of type 'int'

void f(void) { return f(); }
//~ 1:16: warning: ISO C does not allow returning an expression of type 'void'

int f(void) { return; }
//~ 1:15: warning: 'f' returns 'int', but there is no value here

int *f(void) { return 1.0; }
//~ 1:23: error: the returned value needs 'int *', but has type 'double'

// Clause 6.4. Sections are numbered as in the standard that is in force.
// -std=c17 6.4: every preprocessing token becomes a token
int a = 1 @ + 2;
//~ 1:11: error: stray '@' in program

int a = 'x;
//~ 1:9: error: missing terminating ' character

char *a = "x;
//~ 1:11: error: missing terminating " character

// 6.4.2: identifiers
int \u0300a;
//~ 1:5: error: stray '\\' in program

// 6.4.3: universal character names
char *a = "\u0041";
//~ 1:11: warning: ISO C does not allow a universal name for a basic character before C23

char *a = "\ud800";
//~ 1:11: error: invalid universal character name

char *a = "\u12";
//~ 1:11: error: invalid universal character name

// 6.4.4: constants
int a = 08;
//~ 1:9: error: invalid digit '8' in octal constant

int a = 0x;
//~ 1:9: error: invalid suffix 'x' on integer constant

int a = 1uu;
//~ 1:9: error: invalid suffix 'uu' on integer constant

double a = 1e;
//~ 1:12: error: exponent has no digits

double a = 0x1.0;
//~ 1:12: error: hexadecimal floating constant has no exponent

double a = 1.0ff;
//~ 1:12: error: invalid suffix 'ff' on floating constant

long long a = 18446744073709551616;
//~ 1:15: error: integer constant is too large for any integer type

long long a = 9223372036854775808;
//~ 1:15: warning: the constant is so large that it is unsigned

char a = '';
//~ 1:10: error: empty character constant

char a = '\400';
//~ 1:10: warning: escape sequence out of range

char a = '\x100';
//~ 1:10: warning: escape sequence out of range

char a = '\q';
//~ 1:10: warning: unknown escape sequence '\q'

int a = u'\x10000';
//~ 1:9: warning: escape sequence out of range

// 6.4.5: string literals
const void *a = L"a" u8"b";
//~ 1:22: error: string literals with different prefixes cannot be joined

// -std=c23 6.4.4
int a = 0x'1;
//~ 1:9: error: a digit separator must be between two digits

int a = 1'e1;
//~ 1:9: error: a digit separator must be between two digits

int a = 0b2;
//~ 1:9: error: invalid suffix 'b2' on integer constant

int a = u8'ab';
//~ 1:9: error: the character constant does not fit in one code unit

int a = u8'\u00e9';
//~ 1:9: error: the character constant does not fit in one code unit

int a = u'\U0001f600';
//~ 1:9: error: the character constant does not fit in one code unit

int a = U'ab';
//~ 1:9: error: the character constant does not fit in one code unit

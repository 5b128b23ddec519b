/* Numbers as text, as avr-libc has them. Each gives the buffer that it is given. Part of <stdlib.h>. */

/* In a base from 2 to 36, or else empty. Only base 10 has a sign. */
char *itoa(int, char *, int);
char *ltoa(long, char *, int);
char *utoa(unsigned, char *, int);
char *ultoa(unsigned long, char *, int);

/* As "%*.*f" does, with a width and a precision. */
char *dtostrf(double, signed char, unsigned char, char *);

/* As "%.*e" does, with a precision of at most 7 and these flags. */
#define DTOSTR_ALWAYS_SIGN 1
#define DTOSTR_PLUS_SIGN 2
#define DTOSTR_UPPERCASE 4
char *dtostre(double, char *, unsigned char, unsigned char);

/* Format conversion of integer types (C17 7.8). */
#ifndef _INTTYPES_H
#define _INTTYPES_H 1

#include <stdint.h>

/* The length modifier of each type. Types narrower than int are printed as int. */
#if __SIZEOF_LONG__ == 8
#define __LENGTH_64 "l"
#define __LENGTH_PTR "l"
#else
#define __LENGTH_64 "ll"
#define __LENGTH_PTR ""
#endif
#define __LENGTH_MAX __LENGTH_64

/* Bare-metal targets with a 32-bit long use it for int32_t. */
#if __SIZEOF_LONG__ == 4 && !defined __linux__
#define __LENGTH_32 "l"
#else
#define __LENGTH_32 ""
#endif

#if __INT_FAST32_MAX__ > __INT_MAX__
#define __LENGTH_FAST32 "l"
#else
#define __LENGTH_FAST32 ""
#endif

#if __INT_FAST16_MAX__ > __INT_MAX__
#define __LENGTH_FAST16 "l"
#else
#define __LENGTH_FAST16 ""
#endif

#if __INT_FAST8_MAX__ == __SCHAR_MAX__
#define __SCAN_FAST8 "hh"
#else
#define __SCAN_FAST8 ""
#endif

#if __SIZEOF_INT__ == 2
#define __SCAN_16 ""
#else
#define __SCAN_16 "h"
#endif

#define PRId8 "d"
#define PRId16 "d"
#define PRId32 __LENGTH_32 "d"
#define PRId64 __LENGTH_64 "d"
#define PRIdLEAST8 "d"
#define PRIdLEAST16 "d"
#define PRIdLEAST32 __LENGTH_32 "d"
#define PRIdLEAST64 __LENGTH_64 "d"
#define PRIdFAST8 "d"
#define PRIdFAST16 __LENGTH_FAST16 "d"
#define PRIdFAST32 __LENGTH_FAST32 "d"
#define PRIdFAST64 __LENGTH_64 "d"
#define PRIdMAX __LENGTH_MAX "d"
#define PRIdPTR __LENGTH_PTR "d"

#define PRIi8 "i"
#define PRIi16 "i"
#define PRIi32 __LENGTH_32 "i"
#define PRIi64 __LENGTH_64 "i"
#define PRIiLEAST8 "i"
#define PRIiLEAST16 "i"
#define PRIiLEAST32 __LENGTH_32 "i"
#define PRIiLEAST64 __LENGTH_64 "i"
#define PRIiFAST8 "i"
#define PRIiFAST16 __LENGTH_FAST16 "i"
#define PRIiFAST32 __LENGTH_FAST32 "i"
#define PRIiFAST64 __LENGTH_64 "i"
#define PRIiMAX __LENGTH_MAX "i"
#define PRIiPTR __LENGTH_PTR "i"

#define PRIo8 "o"
#define PRIo16 "o"
#define PRIo32 __LENGTH_32 "o"
#define PRIo64 __LENGTH_64 "o"
#define PRIoLEAST8 "o"
#define PRIoLEAST16 "o"
#define PRIoLEAST32 __LENGTH_32 "o"
#define PRIoLEAST64 __LENGTH_64 "o"
#define PRIoFAST8 "o"
#define PRIoFAST16 __LENGTH_FAST16 "o"
#define PRIoFAST32 __LENGTH_FAST32 "o"
#define PRIoFAST64 __LENGTH_64 "o"
#define PRIoMAX __LENGTH_MAX "o"
#define PRIoPTR __LENGTH_PTR "o"

#define PRIu8 "u"
#define PRIu16 "u"
#define PRIu32 __LENGTH_32 "u"
#define PRIu64 __LENGTH_64 "u"
#define PRIuLEAST8 "u"
#define PRIuLEAST16 "u"
#define PRIuLEAST32 __LENGTH_32 "u"
#define PRIuLEAST64 __LENGTH_64 "u"
#define PRIuFAST8 "u"
#define PRIuFAST16 __LENGTH_FAST16 "u"
#define PRIuFAST32 __LENGTH_FAST32 "u"
#define PRIuFAST64 __LENGTH_64 "u"
#define PRIuMAX __LENGTH_MAX "u"
#define PRIuPTR __LENGTH_PTR "u"

#define PRIx8 "x"
#define PRIx16 "x"
#define PRIx32 __LENGTH_32 "x"
#define PRIx64 __LENGTH_64 "x"
#define PRIxLEAST8 "x"
#define PRIxLEAST16 "x"
#define PRIxLEAST32 __LENGTH_32 "x"
#define PRIxLEAST64 __LENGTH_64 "x"
#define PRIxFAST8 "x"
#define PRIxFAST16 __LENGTH_FAST16 "x"
#define PRIxFAST32 __LENGTH_FAST32 "x"
#define PRIxFAST64 __LENGTH_64 "x"
#define PRIxMAX __LENGTH_MAX "x"
#define PRIxPTR __LENGTH_PTR "x"

#define PRIX8 "X"
#define PRIX16 "X"
#define PRIX32 __LENGTH_32 "X"
#define PRIX64 __LENGTH_64 "X"
#define PRIXLEAST8 "X"
#define PRIXLEAST16 "X"
#define PRIXLEAST32 __LENGTH_32 "X"
#define PRIXLEAST64 __LENGTH_64 "X"
#define PRIXFAST8 "X"
#define PRIXFAST16 __LENGTH_FAST16 "X"
#define PRIXFAST32 __LENGTH_FAST32 "X"
#define PRIXFAST64 __LENGTH_64 "X"
#define PRIXMAX __LENGTH_MAX "X"
#define PRIXPTR __LENGTH_PTR "X"

#define SCNd8 "hh" "d"
#define SCNd16 __SCAN_16 "d"
#define SCNd32 __LENGTH_32 "d"
#define SCNd64 __LENGTH_64 "d"
#define SCNdLEAST8 "hh" "d"
#define SCNdLEAST16 __SCAN_16 "d"
#define SCNdLEAST32 __LENGTH_32 "d"
#define SCNdLEAST64 __LENGTH_64 "d"
#define SCNdFAST8 __SCAN_FAST8 "d"
#define SCNdFAST16 __LENGTH_FAST16 "d"
#define SCNdFAST32 __LENGTH_FAST32 "d"
#define SCNdFAST64 __LENGTH_64 "d"
#define SCNdMAX __LENGTH_MAX "d"
#define SCNdPTR __LENGTH_PTR "d"

#define SCNi8 "hh" "i"
#define SCNi16 __SCAN_16 "i"
#define SCNi32 __LENGTH_32 "i"
#define SCNi64 __LENGTH_64 "i"
#define SCNiLEAST8 "hh" "i"
#define SCNiLEAST16 __SCAN_16 "i"
#define SCNiLEAST32 __LENGTH_32 "i"
#define SCNiLEAST64 __LENGTH_64 "i"
#define SCNiFAST8 __SCAN_FAST8 "i"
#define SCNiFAST16 __LENGTH_FAST16 "i"
#define SCNiFAST32 __LENGTH_FAST32 "i"
#define SCNiFAST64 __LENGTH_64 "i"
#define SCNiMAX __LENGTH_MAX "i"
#define SCNiPTR __LENGTH_PTR "i"

#define SCNo8 "hh" "o"
#define SCNo16 __SCAN_16 "o"
#define SCNo32 __LENGTH_32 "o"
#define SCNo64 __LENGTH_64 "o"
#define SCNoLEAST8 "hh" "o"
#define SCNoLEAST16 __SCAN_16 "o"
#define SCNoLEAST32 __LENGTH_32 "o"
#define SCNoLEAST64 __LENGTH_64 "o"
#define SCNoFAST8 __SCAN_FAST8 "o"
#define SCNoFAST16 __LENGTH_FAST16 "o"
#define SCNoFAST32 __LENGTH_FAST32 "o"
#define SCNoFAST64 __LENGTH_64 "o"
#define SCNoMAX __LENGTH_MAX "o"
#define SCNoPTR __LENGTH_PTR "o"

#define SCNu8 "hh" "u"
#define SCNu16 __SCAN_16 "u"
#define SCNu32 __LENGTH_32 "u"
#define SCNu64 __LENGTH_64 "u"
#define SCNuLEAST8 "hh" "u"
#define SCNuLEAST16 __SCAN_16 "u"
#define SCNuLEAST32 __LENGTH_32 "u"
#define SCNuLEAST64 __LENGTH_64 "u"
#define SCNuFAST8 __SCAN_FAST8 "u"
#define SCNuFAST16 __LENGTH_FAST16 "u"
#define SCNuFAST32 __LENGTH_FAST32 "u"
#define SCNuFAST64 __LENGTH_64 "u"
#define SCNuMAX __LENGTH_MAX "u"
#define SCNuPTR __LENGTH_PTR "u"

#define SCNx8 "hh" "x"
#define SCNx16 __SCAN_16 "x"
#define SCNx32 __LENGTH_32 "x"
#define SCNx64 __LENGTH_64 "x"
#define SCNxLEAST8 "hh" "x"
#define SCNxLEAST16 __SCAN_16 "x"
#define SCNxLEAST32 __LENGTH_32 "x"
#define SCNxLEAST64 __LENGTH_64 "x"
#define SCNxFAST8 __SCAN_FAST8 "x"
#define SCNxFAST16 __LENGTH_FAST16 "x"
#define SCNxFAST32 __LENGTH_FAST32 "x"
#define SCNxFAST64 __LENGTH_64 "x"
#define SCNxMAX __LENGTH_MAX "x"
#define SCNxPTR __LENGTH_PTR "x"

typedef struct { intmax_t quot, rem; } imaxdiv_t;

intmax_t imaxabs(intmax_t);
imaxdiv_t imaxdiv(intmax_t, intmax_t);
intmax_t strtoimax(const char *, char **, int);
uintmax_t strtoumax(const char *, char **, int);
intmax_t wcstoimax(const __WCHAR_TYPE__ *, __WCHAR_TYPE__ **, int);
uintmax_t wcstoumax(const __WCHAR_TYPE__ *, __WCHAR_TYPE__ **, int);

#ifdef __C23_VISIBLE
#define __STDC_VERSION_INTTYPES_H__ 202311L
#define PRIb8 "b"
#define PRIb16 "b"
#define PRIb32 __LENGTH_32 "b"
#define PRIb64 __LENGTH_64 "b"
#define PRIbLEAST8 "b"
#define PRIbLEAST16 "b"
#define PRIbLEAST32 __LENGTH_32 "b"
#define PRIbLEAST64 __LENGTH_64 "b"
#define PRIbFAST8 "b"
#define PRIbFAST16 __LENGTH_FAST16 "b"
#define PRIbFAST32 __LENGTH_FAST32 "b"
#define PRIbFAST64 __LENGTH_64 "b"
#define PRIbMAX __LENGTH_MAX "b"
#define PRIbPTR __LENGTH_PTR "b"

#define PRIB8 "B"
#define PRIB16 "B"
#define PRIB32 __LENGTH_32 "B"
#define PRIB64 __LENGTH_64 "B"
#define PRIBLEAST8 "B"
#define PRIBLEAST16 "B"
#define PRIBLEAST32 __LENGTH_32 "B"
#define PRIBLEAST64 __LENGTH_64 "B"
#define PRIBFAST8 "B"
#define PRIBFAST16 __LENGTH_FAST16 "B"
#define PRIBFAST32 __LENGTH_FAST32 "B"
#define PRIBFAST64 __LENGTH_64 "B"
#define PRIBMAX __LENGTH_MAX "B"
#define PRIBPTR __LENGTH_PTR "B"

#define SCNb8 "hh" "b"
#define SCNb16 __SCAN_16 "b"
#define SCNb32 __LENGTH_32 "b"
#define SCNb64 __LENGTH_64 "b"
#define SCNbLEAST8 "hh" "b"
#define SCNbLEAST16 __SCAN_16 "b"
#define SCNbLEAST32 __LENGTH_32 "b"
#define SCNbLEAST64 __LENGTH_64 "b"
#define SCNbFAST8 __SCAN_FAST8 "b"
#define SCNbFAST16 __LENGTH_FAST16 "b"
#define SCNbFAST32 __LENGTH_FAST32 "b"
#define SCNbFAST64 __LENGTH_64 "b"
#define SCNbMAX __LENGTH_MAX "b"
#define SCNbPTR __LENGTH_PTR "b"
#endif

#endif

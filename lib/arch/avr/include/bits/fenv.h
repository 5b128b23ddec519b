/* Soft floating point raises nothing and always rounds to nearest. */
#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0

typedef unsigned char fexcept_t;
typedef unsigned char fenv_t;

/* The flags of FPSR and the modes of FPCR, which do not overlap. */
#include <bits/fenv_arm.h>

/* The fields of FPSCR. */
#include <bits/fenv_arm.h>

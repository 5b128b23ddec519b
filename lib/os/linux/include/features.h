/* Programs include this to settle the feature test macros. */
#include <bits/features.h>

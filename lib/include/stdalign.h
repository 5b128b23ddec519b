/* Alignment (C17 7.15). */
#ifndef _STDALIGN_H
#define _STDALIGN_H 1

#if __STDC_VERSION__ <= 201710L
#define alignas _Alignas
#define alignof _Alignof
#define __alignas_is_defined 1
#define __alignof_is_defined 1
#endif

#endif

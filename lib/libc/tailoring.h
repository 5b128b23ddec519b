// The features that this program uses. The driver defines WITHOUT_FEATURE as 1 for each that nothing in the
// link can reach; its `tailoring` module lists them, and the members that may ask.
#pragma once

// A constant, though not one for #if. Only a macro that was expanded is spelt in one character.
#define USES(feature) (sizeof SPELLING_OF(WITHOUT_##feature) != sizeof "1")
#define SPELLING_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

// POSIX's additions to the formats of printf and scanf, each of whose members defines HAS.
#ifdef __linux__
#define HAS_POSIX_FORMATS HAS(RARITIES)
#else
#define HAS_POSIX_FORMATS 0
#endif

// Nearly every link compiles some members, and a function that is inlined is optimized twice. Firmware
// would rather have the bytes.
#ifdef __OPTIMIZE_SIZE__
#define FAVOURS_SIZE 1
#define OUT_OF_LINE
#else
#define FAVOURS_SIZE 0
#define OUT_OF_LINE __attribute__((noinline))
#endif

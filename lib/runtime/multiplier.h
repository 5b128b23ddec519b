// Whether the processor multiplies 32 bits by 32 without the runtime's help.

#define HAS_MULTIPLIER 1

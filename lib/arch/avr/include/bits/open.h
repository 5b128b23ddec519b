/* The flags of open whose numbers depend on the machine. */
#define O_DIRECTORY 0x20
#define O_NOFOLLOW 0x2000

/* Linux numbers these differently here. */
#define O_DIRECTORY 0x4000
#define O_NOFOLLOW 0x8000

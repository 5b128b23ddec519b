void say(const char *text);

#define CHECK(condition) ((condition) ? (void)0 : say("failed: " #condition "\n"))

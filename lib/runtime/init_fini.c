// newlib calls these around its arrays of constructors and destructors, and expects the compiler to supply them.

void _init(void) {}

void _fini(void) {}

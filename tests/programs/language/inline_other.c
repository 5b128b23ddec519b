// Part of inline.c.
int exported(void), gnu_exported(void), replaced(void), alias(void);

int foreign(void) { return 1; }
int gnu_foreign(void) { return 2; }
int sum_of_exports(void) { return exported() + gnu_exported() + replaced() + alias(); }

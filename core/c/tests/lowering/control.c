void never(void);

int conditions(int a, char b, int *p) {
    if (!(a && b != 0) || __builtin_expect(p == 0, 0))
        return a ? 1 : 2;
    return 0;
}

void dead_code(int a) {
    if (0) never();
    do a++; while (0);
    switch (2) { case 1: never(); case 2: break; }
    while (a) a--;
}

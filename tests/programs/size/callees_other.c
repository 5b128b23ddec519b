// Functions that use every register that they may.
static volatile int words[] = {1, 2, 3, 4, 5, 6, 7, 8};

int busy(int x) {
    int a = words[0], b = words[1], c = words[2], d = words[3], e = words[4], f = words[5], g = words[6], h = words[7];
    return (h + g + f + e + d + c + b + a) * x;
}

int replaced(int x) { return busy(x); }

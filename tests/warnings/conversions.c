// options: -Wconversion -Wdouble-promotion -Wcast-qual -Wfloat-equal
void narrowing(int i, unsigned u, long l, float f, double d, unsigned char byte, const char *text) {
    byte = i;                           // warns
    i = l;                              // warns
    u = i;                              // warns
    i = u;                              // warns
    u = -1;                             // warns
    u = u + i;                          // warns
    byte += i;                          // warns
    i = d;                              // warns
    f = d;                              // warns
    f = i;                              // warns
    i = 1.5;                            // warns
    d = f * 2.0;                        // warns
    i = d == 1;                         // warns
    *(char *)text = 0;                  // warns
    byte = i & 0xff;
    byte = u >> 24;
    byte = u % 256;
    byte = (unsigned char)i;
    byte += byte;
    byte |= 1;
    byte++;
    byte = i > 0;
    l = u;
    u = byte;
    d = i;
    f = 0.5;
    f = f * 2;
    i = 2.0;
    i = *(const unsigned char *)text;
}

// Constants as pairs: the nearest number of each format, and the rest.
// Written by generate_tables.py, with mpmath.

#if PRECISION == 24
#define HALF_PI ((Pair){0x1.921fb6p0F, -0x1.777a5cp-25F})
#define LN_2 ((Pair){0x1.62e43p-1F, -0x1.05c61p-29F})
#define LN_10 ((Pair){0x1.26bb1cp1F, -0x1.12aabap-25F})
#define LOG2_E ((Pair){0x1.715476p0F, 0x1.4ae0cp-26F})
#define LOG10_E ((Pair){0x1.bcb7b2p-2F, -0x1.5b235ep-27F})
#define TWO_OVER_ROOT_PI ((Pair){0x1.20dd76p0F, -0x1.f7ac92p-25F})
#define LN_ROOT_TWO_PI ((Pair){0x1.d67f1cp-1F, 0x1.0c97d6p-26F})
#define EULER_GAMMA ((Pair){0x1.2788dp-1F, -0x1.c824f4p-28F})
#define ODD_RECIPROCALS { \
    {0x1p0F, 0}, \
    {0x1.555556p-2F, -0x1.555556p-27F}, \
    {0x1.99999ap-3F, -0x1.99999ap-29F}, \
    {0x1.24924ap-3F, -0x1.b6db6ep-28F}, \
}
#define ARCTANGENTS_OF_EIGHTHS { \
    {0, 0}, \
    {0x1.fd5baap-4F, -0x1.54f424p-30F}, \
    {0x1.f5b76p-3F, -0x1.b4dfc8p-29F}, \
    {0x1.6f6194p-2F, 0x1.e4defp-30F}, \
    {0x1.dac67p-2F, 0x1.586ed4p-28F}, \
    {0x1.1e00bap-1F, 0x1.7bdfd6p-26F}, \
    {0x1.4978fap-1F, 0x1.934f7p-28F}, \
    {0x1.700a7cp-1F, 0x1.5e118cp-27F}, \
    {0x1.921fb6p-1F, -0x1.777a5cp-26F}, \
}
#elif PRECISION == 53
#define HALF_PI ((Pair){0x1.921fb54442d18p0, 0x1.1a62633145c07p-54})
#define LN_2 ((Pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define LN_10 ((Pair){0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53})
#define LOG2_E ((Pair){0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56})
#define LOG10_E ((Pair){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57})
#define TWO_OVER_ROOT_PI ((Pair){0x1.20dd750429b6dp0, 0x1.1ae3a914fed8p-56})
#define LN_ROOT_TWO_PI ((Pair){0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55})
#define EULER_GAMMA ((Pair){0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58})
#define ODD_RECIPROCALS { \
    {0x1p0, 0}, \
    {0x1.5555555555555p-2, 0x1.5555555555555p-56}, \
    {0x1.999999999999ap-3, -0x1.999999999999ap-57}, \
    {0x1.2492492492492p-3, 0x1.2492492492492p-57}, \
}
#define ARCTANGENTS_OF_EIGHTHS { \
    {0, 0}, \
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59}, \
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57}, \
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56}, \
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56}, \
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58}, \
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56}, \
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56}, \
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}, \
}
#elif PRECISION == 64
#define HALF_PI ((Pair){0x1.921fb54442d1846ap0L, -0x1.d9cceba3f91f1976p-66L})
#define LN_2 ((Pair){0x1.62e42fefa39ef358p-1L, -0x1.b0e2633fe0684a86p-67L})
#define LN_10 ((Pair){0x1.26bb1bbb5551582ep1L, -0x1.5a929d47d2cf5d72p-66L})
#define LOG2_E ((Pair){0x1.71547652b82fe178p0L, -0x1.05e004be5b8b05dcp-65L})
#define LOG10_E ((Pair){0x1.bcb7b1526e50e32ap-2L, 0x1.aadd557d699ee192p-68L})
#define TWO_OVER_ROOT_PI ((Pair){0x1.20dd750429b6d11ap0L, 0x1.c75229fdaffb0d1p-65L})
#define LN_ROOT_TWO_PI ((Pair){0x1.d67f1c864beb4a6ap-1L, -0x1.ad0dbffaef9b7f7p-66L})
#define EULER_GAMMA ((Pair){0x1.2788cfc6fb618f4ap-1L, -0x1.720e03f7f569a54ap-67L})
#define ODD_RECIPROCALS { \
    {0x1p0L, 0}, \
    {0x1.5555555555555556p-2L, -0x1.5555555555555556p-67L}, \
    {0x1.999999999999999ap-3L, -0x1.999999999999999ap-69L}, \
    {0x1.2492492492492492p-3L, 0x1.2492492492492492p-69L}, \
}
#define ARCTANGENTS_OF_EIGHTHS { \
    {0, 0}, \
    {0x1.fd5ba9aac2f6dc66p-4L, -0x1.bb433b060bbb8844p-70L}, \
    {0x1.f5b75f92c80dd62ap-3L, 0x1.b71e7bd7de885f96p-68L}, \
    {0x1.6f61941e4def08e8p-2L, -0x1.d5737b748c06edf4p-67L}, \
    {0x1.dac670561bb4f68ap-2L, 0x1.bf9117b2f0ea340ep-67L}, \
    {0x1.1e00babdefeb3f36p-1L, 0x1.720d78599710dd1ep-66L}, \
    {0x1.4978fa3269ee1248p-1L, 0x1.9a87f2a457dac9eep-68L}, \
    {0x1.700a7c5784633ce8p-1L, -0x1.a692d56f7addde16p-67L}, \
    {0x1.921fb54442d1846ap-1L, -0x1.d9cceba3f91f1976p-67L}, \
}
#elif PRECISION == 113
#define HALF_PI ((Pair){0x1.921fb54442d18469898cc51701b8p0L, 0x1.cd129024e088a67cc74020bbea64p-115L})
#define LN_2 ((Pair){0x1.62e42fefa39ef35793c7673007e6p-1L, -0x1.2a17e1979b31ace93a4ebe5d148fp-117L})
#define LN_10 ((Pair){0x1.26bb1bbb5551582dd4adac5705a6p1L, 0x1.451c51fd9f3b4bbf21d078c3d04p-115L})
#define LOG2_E ((Pair){0x1.71547652b82fe1777d0ffda0d23ap0L, 0x1.f4475abbd546eb4ad2c45928b367p-114L})
#define LOG10_E ((Pair){0x1.bcb7b1526e50e32a6ab7555f5a68p-2L, -0x1.1e6e08e5cfedd1b2efee2e0695d8p-116L})
#define TWO_OVER_ROOT_PI ((Pair){0x1.20dd750429b6d11ae3a914fed7fep0L, -0x1.e5df5fb2f8a29e0c574632f53e7ap-114L})
#define LN_ROOT_TWO_PI ((Pair){0x1.d67f1c864beb4a69297920028832p-1L, 0x1.011e7d847c689a2c5a6ef635189ap-115L})
#define EULER_GAMMA ((Pair){0x1.2788cfc6fb618f49a37c7f0202a6p-1L, -0x1.a54af1899e284d19ff379fe1065cp-115L})
#define ODD_RECIPROCALS { \
    {0x1p0L, 0}, \
    {0x1.5555555555555555555555555555p-2L, 0x1.5555555555555555555555555555p-116L}, \
    {0x1.999999999999999999999999999ap-3L, -0x1.999999999999999999999999999ap-117L}, \
    {0x1.2492492492492492492492492492p-3L, 0x1.2492492492492492492492492492p-117L}, \
}
#define ARCTANGENTS_OF_EIGHTHS { \
    {0, 0}, \
    {0x1.fd5ba9aac2f6dc65912f313e7d11p-4L, 0x1.def1672afb2bb35b245d926aefbfp-120L}, \
    {0x1.f5b75f92c80dd62adb8f3debef44p-3L, 0x1.7e5aa7fa90388b3836b7a3a767c9p-118L}, \
    {0x1.6f61941e4def08e715464245b9fdp-2L, -0x1.dbe613de34428d5d519dc660d1aep-116L}, \
    {0x1.dac670561bb4f68adfc88bd97875p-2L, 0x1.a06dc282b0e4c39be01c59e2dcddp-118L}, \
    {0x1.1e00babdefeb3f36b906bc2ccb88p-1L, 0x1.ba3c8c533f032959bae7a9ed2369p-115L}, \
    {0x1.4978fa3269ee12483350fe548afbp-1L, 0x1.64f71f84344f7595cf390a43332cp-115L}, \
    {0x1.700a7c5784633ce7965b4aa42149p-1L, -0x1.de16142899f759c32bfaff6f5505p-115L}, \
    {0x1.921fb54442d18469898cc51701b8p-1L, 0x1.cd129024e088a67cc74020bbea64p-116L}, \
}
#endif

// The sign of the gamma function at lgamma's latest argument.

int signgam;

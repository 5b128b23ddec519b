#pragma once

#include <stdbool.h>

// Computes an expression of numbers, + - * / ^ and parentheses. Returns false if the text is not one.
bool evaluate(const char *text, double *value);

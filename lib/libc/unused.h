// Marks a parameter that a function must take and has no use for.
#pragma once

#define UNUSED __attribute__((unused))

// Numbers as decimal text, fast and exact. Each function writes at most MAX_DIGITS bytes, adds no
// NUL, and returns the end of what it wrote.
#pragma once

#include "pipelines/values/dtype.h"

enum { MAX_DIGITS = 32 };

char *digits_of_unsigned(char *out, uint64_t value);
char *digits_of_signed(char *out, int64_t value);

// The fewest digits that read back as the same double, always with a point or an exponent.
// JSON has no word for infinity, so it is 1e999, which readers round to that. NaN is `null`.
char *digits_of_double(char *out, double value);

// Element `index` of an aligned array.
char *digits_of_element(char *out, enum dtype dtype, const void *data, size_t index);

// NumPy's npy format, versions 1 to 3, for the readers of npy and npz.
// On false, arena->failure says why. `name` is what errors call the file.
#pragma once

#include "api/formats/decode/array/array.h"

// Reads the header of an array of numbers, and points `array->data` past it.
bool parse_npy_header(struct arena *arena, const char *name, struct bytes file,
                      struct stored_array *array);
// Whether the file holds just the bytes that its header promises.
bool check_npy_length(struct arena *arena, const char *name, struct bytes file,
                      const struct stored_array *array);

// Like those two together, but it also takes strings. Then `dtype` is that of a character, and
// `*characters` is how many each string has room for. It is 0 for numbers.
bool parse_npy_ids(struct arena *arena, const char *name, struct bytes file,
                   struct stored_array *array, size_t *characters);

// Reads a file that holds one short ASCII string, of bytes or of Unicode.
bool parse_npy_string(struct arena *arena, const char *name, struct bytes file, char *text,
                      size_t capacity);

// The readers of binary formats. Each fills in all of `input` but its `format`.
// On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

bool read_npy(struct decoding *decoding, struct bytes body, struct input *input);
bool read_raw(struct decoding *decoding, struct bytes body, struct input *input);
bool read_npz(struct decoding *decoding, struct bytes body, struct input *input);
bool read_png(struct decoding *decoding, struct bytes body, struct input *input);
bool read_tiff(struct decoding *decoding, struct bytes body, struct input *input);
bool read_pnm(struct decoding *decoding, struct bytes body, struct input *input);
bool read_jpeg(struct decoding *decoding, struct bytes body, struct input *input);
bool read_nifti(struct decoding *decoding, struct bytes body, struct input *input);

// Whether `size` bytes are just what the options say that a raw body holds.
bool raw_size_fits(const struct options *options, size_t size);

// Whether it opens like a PBM, PGM or PPM file, and not like a table whose first id is "P1".
bool looks_like_pnm(const struct options *options, struct bytes body);
// Whether it opens like a NIfTI file, and not like raw values of which the first is 348.
bool looks_like_nifti(const struct options *options, struct bytes body);

// Turns the rows that a picture file stores into the values that it displays. This is where the
// rules on depth, palettes, colour, transparency and `channel` live, for every format.
// On NULL or false, arena->failure says why: perhaps that the answer is no longer wanted.
// Its memory is the arena's.
#pragma once

#include "api/formats/decode/picture/palette.h"

// How a file stores its pixels. Each row starts on a byte.
struct sample_form {
    unsigned bits;    // 1 to 16, 32 or 64. Odd sizes are packed from each byte's highest bit
    enum dtype dtype; // the smallest that holds a sample
    unsigned samples; // for each pixel
    bool planar;      // a band holds all its rows of one sample, then those of the next
    bool big_endian;
    bool colour; // the first three samples are R, G and B
    bool has_alpha;
    unsigned alpha;     // which sample it is
    bool has_key;       // one value is transparent:
    uint64_t key;       // this one, as stored, with R, G and B joined as in a raster
    bool has_no_data;   // one value of a sample stands for no data, and counts as transparent:
    uint64_t no_data;   // this one, as stored. A colour must have it in all of R, G and B
    unsigned white;     // the sample that is shown as 255; 0 to leave samples unscaled
    bool white_is_zero; // for integers only
    struct palette palette;
    bool channel_taken; // `channel` has chosen a page, so it does not choose a sample
    bool unpacked;      // give one-bit pixels a byte each
};

struct picture {
    size_t stored_row_size; // in bytes; of one sample, if the form is planar

    // The rest is the picture's own.
    struct decoding *decoding;
    struct raster *raster;
    struct sample_form form;
    size_t width, row_count, row_size;
    bool has_channel;
    unsigned channel;
    unsigned sample;  // that gives the value: the channel, or a palette's index
    bool in_place;    // rows are decoded where their pixels will lie
    uint16_t *levels; // the value of each sample, or NULL if that is the sample itself
    uint8_t *pixels, *opaque;
    uint8_t *band;
    size_t band_capacity;
    size_t unchecked; // pixels since the arena was last asked whether they are wanted
};

// `raster` has its shape already, and is filled from rows of `width` pixels.
bool picture_start(struct picture *picture, struct decoding *decoding,
                   const struct sample_form *form, size_t width, struct raster *raster);
// For a later page, whose samples are laid out alike but may be shown differently.
bool picture_turn_page(struct picture *picture, const struct sample_form *form);
// Whether a reader of planar samples has to decode this one.
bool picture_needs_sample(const struct picture *picture, unsigned sample);

// Where to decode `count` stored rows from row `first`. Then call picture_take_band.
uint8_t *picture_band(struct picture *picture, size_t first, size_t count);
bool picture_take_band(struct picture *picture, size_t first, size_t count);

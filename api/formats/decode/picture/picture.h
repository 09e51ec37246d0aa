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

// A copy with its own `decoding`, and no `levels` or `band` yet, can fill other rows on another
// thread.
struct picture {
    size_t stored_row_size; // in bytes; of one sample, if the form is planar
    bool lacks_data;        // its gaps are no mere transparency. A reader may set it

    // The rest is the picture's own.
    struct decoding *decoding;
    struct raster *raster;
    struct sample_form form;
    size_t width, row_count, row_size;
    bool has_channel;
    unsigned channel;
    unsigned sample; // that gives the value: the channel, or a palette's index
    enum palette_use palette_use;
    bool same_size;   // a stored row is as long as its pixels, so it can be decoded where they lie
    uint64_t *levels; // the value of each sample, or NULL if that is the sample itself
    uint8_t *pixels;  // NULL if the raster uses the file's own bytes
    uint8_t *opaque;
    uint8_t *band;
    size_t band_capacity;
    size_t unchecked; // pixels since the arena was last asked whether they are wanted
};

// `raster` has its shape already, and is filled from rows of `width` pixels. `whole` is NULL, or
// all the stored rows in one piece: if they need no converting, the raster uses them where they
// lie.
bool picture_start(struct picture *picture, struct decoding *decoding,
                   const struct sample_form *form, size_t width, const uint8_t *whole,
                   struct raster *raster);
// Makes room to mark pixels that hold no data, which picture_start does only if its form has any.
bool picture_expect_gaps(struct picture *picture);
// For a later page, whose samples are laid out alike but may be shown differently.
bool picture_turn_page(struct picture *picture, const struct sample_form *form);
// After the last row, and once the raster has its geometry.
void picture_finish(struct picture *picture);

// All those steps, for stored rows that lie in one piece.
bool picture_read(struct decoding *decoding, const struct sample_form *form, const uint8_t *whole,
                  struct raster *raster);

// Lossy pixels are seldom exactly black, so this makes threshold=otsu the default for a mask.
void default_to_otsu(struct decoding *decoding);

// The rest is in picture_rows.c.

bool picture_uses_alpha(const struct picture *picture);
// Whether its form can make a pixel transparent, or mark it as holding no data.
bool picture_has_gaps(const struct picture *picture);
// Whether the stored bytes are the raster's already.
bool picture_is_as_stored(const struct picture *picture);
// Whether a reader of planar samples has to decode this one.
bool picture_needs_sample(const struct picture *picture, unsigned sample);

struct stored_rows {
    const uint8_t *data;
    size_t stride;       // from a row to the next. Planar samples are `count` rows apart
    size_t first, count; // among the picture's rows
};

// Threads may convert different rows at once. False, with no word to arena->failure, if the answer
// is no longer wanted.
bool picture_convert(const struct picture *picture, struct stored_rows rows);
// The same on all cores, for samples that are not planar.
bool picture_convert_all(const struct picture *picture, struct stored_rows rows);

// Where to decode `count` stored rows from row `first`. Then call picture_take_band.
uint8_t *picture_band(struct picture *picture, size_t first, size_t count);
bool picture_take_band(struct picture *picture, size_t first, size_t count);

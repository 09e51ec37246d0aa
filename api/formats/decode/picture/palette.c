#include "api/formats/decode/picture/palette.h"

#include <string.h>

void hint_at_white_zeros(struct decoding *decoding, const char *what)
{
    if (!option_given(decoding->options, OPTION_INVERT))
        warnings_add(decoding->warnings,
                     "%s stores white as 0. It was read as displayed, so white is foreground; "
                     "add invert=true to take black as foreground.",
                     what);
}

void hint_at_inverting_table(struct decoding *decoding)
{
    if (!option_given(decoding->options, OPTION_INVERT))
        warnings_add(decoding->warnings,
                     "The picture has an inverting lookup table, as ImageJ's masks do. Its stored "
                     "values were read, so black is foreground; add invert=true to take white.");
}

static bool is_grey(const struct palette *palette)
{
    size_t size = palette->count * sizeof(uint16_t);
    return memcmp(palette->colours[0], palette->colours[1], size) == 0 &&
           memcmp(palette->colours[0], palette->colours[2], size) == 0;
}

static bool starts_with_white(const struct palette *palette)
{
    return palette->colours[0][0] == (palette->deep ? UINT16_MAX : UINT8_MAX);
}

// An even ramp from white to black, such as ImageJ gives its masks. A short one may just as well be
// a palette that was sorted.
static bool is_inverting_table(const struct palette *palette)
{
    size_t last = palette->count - 1, white = palette->deep ? UINT16_MAX : UINT8_MAX;
    for (size_t i = 0; last >= UINT8_MAX && i <= last; i++)
        if (palette->colours[0][i] != (last - i) * white / last)
            return false;
    return last >= UINT8_MAX;
}

// `cleaned` has one number for each pixel, and a `background` within the palette names an entry.
static bool wants_indices(const struct options *options, const struct palette *palette)
{
    if (option_given(options, OPTION_THRESHOLD))
        return false;
    return options->mode != MODE_BINARY || options->fields & FIELD_CLEANED ||
           (option_given(options, OPTION_BACKGROUND) &&
            options->background.real < (double)palette->count);
}

enum palette_use choose_palette_use(const struct options *options, const struct palette *palette,
                                    bool has_channel)
{
    if (!palette->count)
        return PALETTE_UNUSED;
    if (has_channel)
        return PALETTE_PLANE;
    if (palette->only_shows)
        return PALETTE_UNUSED;
    if (is_grey(palette))
        return is_inverting_table(palette) ? PALETTE_UNUSED : PALETTE_PLANE;
    return wants_indices(options, palette) ? PALETTE_UNUSED : PALETTE_COLOURS;
}

static void make_black_the_background(struct options *options, const struct palette *palette)
{
    for (size_t i = 0; i < palette->count; i++)
        if (!(palette->colours[0][i] | palette->colours[1][i] | palette->colours[2][i])) {
            options->background =
                (struct number){.real = (double)i, .is_integer = true, .magnitude = i};
            options->given |= OPTION_BIT(OPTION_BACKGROUND);
            return;
        }
}

bool keep_palette(struct decoding *decoding, const struct palette *palette, struct raster *raster)
{
    struct options *options = decoding->options;
    if (options->mode == MODE_BINARY && !option_given(options, OPTION_BACKGROUND) &&
        !palette->only_shows && !is_grey(palette))
        make_black_the_background(options, palette);
    size_t count = (size_t)1 << 8 * dtypes[raster->dtype].size;
    uint16_t *kept = arena_zeroed(decoding->arena, 3 * count, sizeof *kept);
    for (size_t part = 0; kept && part < 3; part++)
        for (size_t i = 0; i < palette->count; i++)
            kept[part * count + i] = palette->colours[part][i] * (palette->deep ? 1 : 257);
    raster->geometry.palette = kept;
    return kept != NULL;
}

void hint_at_palette(struct decoding *decoding, const struct palette *palette)
{
    if (!is_grey(palette) || !starts_with_white(palette))
        return;
    if (choose_palette_use(decoding->options, palette, false) == PALETTE_PLANE)
        hint_at_white_zeros(decoding, "The picture's palette");
    else
        hint_at_inverting_table(decoding);
}

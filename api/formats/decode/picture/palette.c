#include "api/formats/decode/picture/palette.h"

#include <string.h>

void warn_of_white_zeros(struct decoding *decoding, const char *what)
{
    if (!option_given(decoding->options, OPTION_INVERT))
        warnings_add(decoding->warnings,
                     "%s stores white as 0. It was read as displayed, so white is foreground; "
                     "add invert=true to take black as foreground.",
                     what);
}

void warn_of_inverting_table(struct decoding *decoding)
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

bool palette_is_applied(const struct palette *palette, bool has_channel)
{
    return palette->count && (has_channel || (is_grey(palette) && !palette->only_shows &&
                                              !is_inverting_table(palette)));
}

void warn_of_palette(struct decoding *decoding, const struct palette *palette)
{
    if (!is_grey(palette)) {
        if (option_given(decoding->options, OPTION_THRESHOLD))
            warnings_add(decoding->warnings,
                         "The picture has a palette of colours, so the threshold was compared with "
                         "each pixel's index. Add channel= to compare red, green or blue.");
    } else if (starts_with_white(palette)) {
        if (palette_is_applied(palette, false))
            warn_of_white_zeros(decoding, "The picture's palette");
        else
            warn_of_inverting_table(decoding);
    }
}

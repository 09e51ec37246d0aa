#include "api/formats/decode/tiff/tiff_file.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/decode/readers.h"

enum {
    BASE_MEMORY = 256 << 10,
    MAX_TAG_MEMORY = 64 << 20,
    TAG_GROWTH = 8,       // the most that a tag's values grow by when they are read
    REREADS_ALLOWED = 16, // pages may share one huge tag, which would make the work quadratic
};

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t wanted)
{
    struct tiff_file *file = handle;
    size_t size = (size_t)wanted;
    file->bytes_read += size;
    if (file->at > file->body.size || size > file->body.size - file->at)
        file->tag_fault = "the file ends early, before one of its tags";
    else if (file->bytes_read / REREADS_ALLOWED >
             file->body.size + MAX_TAG_MEMORY / REREADS_ALLOWED)
        file->tag_fault = "its pages share too much data in their tags";
    if (file->tag_fault)
        return 0;
    memcpy(to, file->body.data + file->at, size);
    file->at += size;
    return (tmsize_t)size;
}

static tmsize_t write_nothing(thandle_t handle, void *from, tmsize_t size)
{
    (void)handle, (void)from, (void)size;
    return -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    struct tiff_file *file = handle;
    file->at = offset + (whence == SEEK_CUR ? file->at : whence == SEEK_END ? file->body.size : 0);
    return file->at;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

static toff_t file_size(thandle_t handle)
{
    return ((struct tiff_file *)handle)->body.size;
}

static int map_body(thandle_t handle, void **base, toff_t *size)
{
    struct tiff_file *file = handle;
    *base = (void *)file->body.data; // libtiff never writes to a mapped file
    *size = file->body.size;
    return 1;
}

static void unmap_nothing(thandle_t handle, void *base, toff_t size)
{
    (void)handle, (void)base, (void)size;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    struct tiff_file *file = context;
    if (!file->complaint[0])
        vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
    return 1;
}

// The fax and JPEG codecs only warn when they make up pixels.
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments)
{
    struct tiff_file *file = context;
    bool invents = module && (strncmp(module, "Fax", 3) == 0 || strcmp(module, "JPEGLib") == 0);
    return file->reading_pixels && invents ? on_error(tiff, context, module, format, arguments) : 1;
}

bool tiff_refuse(struct tiff_file *file, const char *otherwise)
{
    const char *cause = file->complaint[0] ? file->complaint : otherwise;
    return failure_caused(file->decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "Page %" PRIu64 " of the TIFF file (%zu bytes) cannot be read: %s.",
                          file->page, file->body.size, file->tag_fault ? file->tag_fault : cause);
}

void tiff_close(struct tiff_file *file)
{
    if (file->tiff)
        TIFFClose(file->tiff);
    arena_refund(file->decoding->arena, file->charged);
    *file = (struct tiff_file){.decoding = file->decoding, .body = file->body};
}

uint64_t tiff_memory(uint64_t tag_bytes, uint64_t pixel_memory)
{
    uint64_t tag_memory = tag_bytes * TAG_GROWTH;
    return BASE_MEMORY + (tag_memory < MAX_TAG_MEMORY ? tag_memory : MAX_TAG_MEMORY) + pixel_memory;
}

// libtiff takes no allocator, so it gets an allowance, and no allocation may exceed that.
bool tiff_open(struct tiff_file *file, uint64_t tag_bytes, uint64_t pixel_memory)
{
    uint64_t allowance = tiff_memory(file->body.size, pixel_memory);
    if (!arena_charge(file->decoding->arena, tiff_memory(tag_bytes, pixel_memory)))
        return false;
    file->charged = tiff_memory(tag_bytes, pixel_memory);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)allowance);
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
        TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
        // "m" leaves the file unmapped, so that reads are counted; "c" keeps strips as they are.
        file->tiff =
            TIFFClientOpenExt("TIFF", pixel_memory ? "rc" : "rcm", file, read_bytes, write_nothing,
                              seek, close_nothing, file_size, map_body, unmap_nothing, options);
        TIFFOpenOptionsFree(options);
    }
    return file->tiff || tiff_refuse(file, "it has no pages");
}

bool tiff_go_to_page(struct tiff_file *file, struct page_place place, struct tiff_page *page)
{
    if (!arena_check_wanted(file->decoding->arena))
        return false;
    file->page = place.number;
    file->complaint[0] = '\0';
    bool there = TIFFCurrentDirOffset(file->tiff) == place.offset ||
                 TIFFSetSubDirectory(file->tiff, place.offset);
    return (there || tiff_refuse(file, "its tags are damaged")) && tiff_describe_page(file, page);
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t otherwise)
{
    uint16_t value = 0;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag, uint32_t otherwise)
{
    uint32_t value = 0;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static bool unsupported(struct tiff_file *file, const char *what, unsigned value)
{
    return failure_set(file->decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                       "Page %" PRIu64 " of the TIFF file has %s %u, which is not supported. "
                       "Save it as plain grey or RGB pages, or as npy.",
                       file->page, what, value);
}

static bool find_dtype(struct tiff_file *file, struct sample_form *form)
{
    unsigned format = short_tag(file->tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format > SAMPLEFORMAT_VOID)
        return unsupported(file, "complex samples, of SampleFormat", format);
    int kind = format == SAMPLEFORMAT_INT ? 'i' : format == SAMPLEFORMAT_IEEEFP ? 'f' : 'u';
    unsigned bits = kind == 'u' && form->bits < 16 ? (form->bits + 7) / 8 * 8 : form->bits;
    for (form->dtype = 0; form->dtype < DTYPE_COUNT; form->dtype++)
        if (dtypes[form->dtype].kind == kind && 8 * dtypes[form->dtype].size == bits)
            return true;
    return unsupported(file, "a BitsPerSample of", form->bits);
}

static void find_alpha(TIFF *tiff, struct sample_form *form)
{
    uint16_t count = 0, *kinds = NULL;
    if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count >= form->samples)
        return;
    for (unsigned i = count; i-- > 0;)
        if (kinds[i] == EXTRASAMPLE_ASSOCALPHA || kinds[i] == EXTRASAMPLE_UNASSALPHA) {
            form->has_alpha = true;
            form->alpha = form->samples - count + i;
        }
}

// How libtiff hands over such a tag depends on whether it, or another of its users, knows the tag.
struct kept_tag tiff_foreign_tag(TIFF *tiff, uint16_t number, TIFFDataType type)
{
    const TIFFField *field = TIFFFindField(tiff, number, TIFF_ANY);
    struct kept_tag tag = {.number = number, .type = type};
    uint16_t short_count = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return tag;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, number, &tag.values) && tag.values)
            tag.count = (uint32_t)strlen(tag.values) + 1;
    } else if (TIFFFieldSetGetCountSize(field) == sizeof tag.count) {
        TIFFGetField(tiff, number, &tag.count, &tag.values);
    } else if (TIFFGetField(tiff, number, &short_count, &tag.values)) {
        tag.count = short_count;
    }
    tag.count = tag.values ? tag.count : 0;
    return tag;
}

// GDAL's tag holds a number as text.
static const char *no_data_text(TIFF *tiff)
{
    struct kept_tag tag = tiff_foreign_tag(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    return tag.count && memchr(tag.values, '\0', tag.count) ? tag.values : NULL;
}

// A value that no sample can have marks no pixel.
static void find_no_data(TIFF *tiff, struct sample_form *form)
{
    const char *text = no_data_text(tiff);
    char *end = NULL, kind = dtypes[form->dtype].kind;
    long double value = text ? strtold(text, &end) : 0; // exact for every 64-bit integer
    if (!text || end == text)
        return;
    if (kind != 'f') {
        long double range = ldexpl(1, (int)form->bits), least = kind == 'i' ? -range / 2 : 0;
        form->has_no_data = value >= least && value < least + range && value == floorl(value);
        form->no_data = form->has_no_data ? (uint64_t)(value < 0 ? value + range : value) : 0;
    } else if (form->dtype == DTYPE_FLOAT64) {
        double real = strtod(text, NULL) + 0.0; // never -0
        memcpy(&form->no_data, &real, sizeof real);
        form->has_no_data = true;
    } else if (form->dtype == DTYPE_FLOAT32) {
        // The usual value is the least float, which is often written with too few digits.
        float real = fabsl(fabsl(value) / FLT_MAX - 1) < 1e-5
                         ? copysignf(FLT_MAX, strtof(text, NULL))
                         : strtof(text, NULL) + 0.0f;
        memcpy(&form->no_data, &real, sizeof real);
        form->has_no_data = true;
    }
}

// Only this far in does libtiff say that it has no code for some depths and layouts.
static bool check_rendering(struct tiff_file *file, unsigned photometric,
                            const struct sample_form *form)
{
    char reason[1024];
    TIFFRGBAImage image;
    if (TIFFRGBAImageOK(file->tiff, reason) && TIFFRGBAImageBegin(&image, file->tiff, 1, reason)) {
        TIFFRGBAImageEnd(&image);
        return true;
    }
    const char *name = photometric == PHOTOMETRIC_SEPARATED ? "CMYK"
                       : photometric == PHOTOMETRIC_YCBCR   ? "YCbCr"
                       : photometric == PHOTOMETRIC_CIELAB  ? "Lab"
                                                            : NULL;
    if (!name)
        return unsupported(file, "the PhotometricInterpretation", photometric);
    return failure_set(file->decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                       "Page %" PRIu64 " of the TIFF file is %s, with %u %ssamples of %u bits, "
                       "which is not supported. Save it as RGB or grey.",
                       file->page, name, form->samples, form->planar ? "planar " : "", form->bits);
}

static bool describe_samples(struct tiff_file *file, unsigned compression, struct tiff_page *page)
{
    TIFF *tiff = file->tiff;
    struct sample_form *form = &page->form;
    form->bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    form->samples = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    page->stored_samples = form->samples;
    form->planar =
        form->samples > 1 && short_tag(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    bool is_fax = compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
    unsigned photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC,
                                     is_fax ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !form->planar) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    page->has_palette = photometric == PHOTOMETRIC_PALETTE;
    if (photometric > PHOTOMETRIC_MASK) {
        page->needs_rendering = true;
        if (!check_rendering(file, photometric, form))
            return false;
        *form = (struct sample_form){.bits = 8, .dtype = DTYPE_UINT8, .samples = 4, .colour = true};
        return true;
    }
    if (!find_dtype(file, form))
        return false;
    find_alpha(tiff, form);
    find_no_data(tiff, form);
    form->colour = photometric == PHOTOMETRIC_RGB && form->samples >= 3;
    form->white = form->bits < 8 ? (1u << form->bits) - 1 : 0;
    form->white_is_zero = photometric == PHOTOMETRIC_MINISWHITE;
    return true;
}

bool tiff_describe_page(struct tiff_file *file, struct tiff_page *page)
{
    TIFF *tiff = file->tiff;
    uint16_t compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    *page = (struct tiff_page){.width = long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0),
                               .height = long_tag(tiff, TIFFTAG_IMAGELENGTH, 0),
                               .tiled = TIFFIsTiled(tiff),
                               .compression = compression};
    uint32_t strip_rows = long_tag(tiff, TIFFTAG_ROWSPERSTRIP, page->height);
    page->block_width = page->tiled ? long_tag(tiff, TIFFTAG_TILEWIDTH, 0) : page->width;
    page->block_height = page->tiled                 ? long_tag(tiff, TIFFTAG_TILELENGTH, 0)
                         : strip_rows < page->height ? strip_rows
                                                     : page->height;
    if (!page->width || !page->height || !page->block_width || !page->block_height)
        return tiff_refuse(file, "it has no pixels");
    if (!TIFFIsCODECConfigured(compression))
        return unsupported(file, "the Compression", compression);
    if (compression == COMPRESSION_JPEG && short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1) != 8)
        return unsupported(file, "JPEG data with a BitsPerSample of",
                           short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1));
    if (long_tag(tiff, TIFFTAG_IMAGEDEPTH, 1) != 1 || long_tag(tiff, TIFFTAG_TILEDEPTH, 1) != 1)
        return unsupported(file, "an ImageDepth of", long_tag(tiff, TIFFTAG_IMAGEDEPTH, 1));
    return describe_samples(file, compression, page);
}

// Writers widen 8-bit colours by 256, by 257, or not at all. 0 if these are not such colours.
static unsigned widening_of(const uint16_t *colours, size_t count)
{
    bool by_1 = true, by_256 = true, by_257 = true;
    for (size_t i = 0; i < count; i++) {
        by_1 &= colours[i] < 256;
        by_256 &= colours[i] % 256 == 0;
        by_257 &= (colours[i] + 1) % 257 <= 2; // within 1, for those that were rounded
    }
    return by_1 ? 1 : by_256 ? 256 : by_257 ? 257 : 0;
}

bool tiff_read_palette(struct tiff_file *file, struct sample_form *form)
{
    uint16_t *stored[3];
    if (short_tag(file->tiff, TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_PALETTE || form->bits > 16 ||
        form->samples - form->has_alpha != 1 ||
        !TIFFGetField(file->tiff, TIFFTAG_COLORMAP, &stored[0], &stored[1], &stored[2]))
        return true;
    size_t count = (size_t)1 << form->bits;
    uint16_t *colours = arena_alloc(file->decoding->arena, 3 * count * sizeof *colours);
    if (!colours)
        return false;
    for (size_t i = 0; i < 3; i++)
        form->palette.colours[i] = memcpy(colours + i * count, stored[i], count * sizeof *colours);
    unsigned widening = widening_of(colours, 3 * count);
    for (size_t i = 0; widening && i < 3 * count; i++)
        colours[i] = (uint16_t)((colours[i] + widening / 2) / widening);
    form->palette.count = count;
    form->palette.deep = !widening;
    form->white = 0;
    return true;
}

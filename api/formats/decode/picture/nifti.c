// NIfTI-1 and -2 in one file. libnifti2 interprets the header, and the voxels are used where they
// lie. x varies fastest, so the axes are time, z, y and x: the reverse of nibabel's.
#include "api/core/common/units.h"
#include "api/formats/common/nifti_types.h"
#include "api/formats/decode/array/array.h"
#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/readers.h"

enum { VOXELS_PER_CHECK = 1 << 16 };

union header {
    nifti_1_header one;
    nifti_2_header two;
};

struct scan {
    size_t header_size; // which tells the version
    bool big_endian;
    int64_t lengths[NIFTI_MAX_AXES + 1]; // as `dim`, with 1 for the axes that it lacks
    uint64_t offset;                     // of the voxels
    struct kept_header *kept;            // in the arena
    enum dtype dtype;
    unsigned samples; // for each voxel
};

// A header opens with its own size, which also gives away the byte order.
static bool find_version(struct bytes body, struct scan *scan)
{
    uint32_t size = 0;
    memcpy(&size, body.data, body.size < sizeof size ? 0 : sizeof size);
    scan->big_endian = size > UINT16_MAX;
    scan->header_size = scan->big_endian ? __builtin_bswap32(size) : size;
    return scan->header_size == sizeof(nifti_1_header) ||
           scan->header_size == sizeof(nifti_2_header);
}

static bool is_version_1(const struct scan *scan)
{
    return scan->header_size == sizeof(nifti_1_header);
}

// The signature says that the voxels follow in the same file.
static bool has_signature(struct bytes body, const struct scan *scan)
{
    size_t at =
        is_version_1(scan) ? offsetof(nifti_1_header, magic) : offsetof(nifti_2_header, magic);
    return body.size >= scan->header_size &&
           memcmp(body.data + at, is_version_1(scan) ? "n+1" : "n+2", 4) == 0;
}

bool looks_like_nifti(const struct options *options, struct bytes body)
{
    struct scan scan;
    return find_version(body, &scan) &&
           (has_signature(body, &scan) || !option_given(options, OPTION_DTYPE));
}

static bool check_signature(struct failure *failure, struct bytes body, struct scan *scan)
{
    if (!find_version(body, scan))
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "The NIfTI file should open with its header's size, 348 or 540.");
    if (body.size < scan->header_size)
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "The NIfTI file ends at byte %zu, inside its header.", body.size);
    return has_signature(body, scan) ||
           failure_set(failure, FAILURE_UNKNOWN_FORMAT,
                       "The body looks like the .hdr file of a NIfTI or Analyze pair, whose "
                       "voxels are in an .img file. Save the scan as one .nii or .nii.gz file.");
}

static bool check_lengths(struct failure *failure, struct scan *scan)
{
    int64_t *lengths = scan->lengths;
    if (lengths[0] < 1 || lengths[0] > NIFTI_MAX_AXES)
        return failure_set(failure, FAILURE_MALFORMED,
                           "The NIfTI header gives %" PRId64 " axes, and 1 to 7 are possible.",
                           lengths[0]);
    for (int axis = 1; axis <= NIFTI_MAX_AXES; axis++) {
        if (axis > lengths[0])
            lengths[axis] = 1;
        if (lengths[axis] < 1)
            return failure_set(failure, FAILURE_MALFORMED,
                               "The NIfTI header's dim[%d] is %" PRId64 ", which is no length.",
                               axis, lengths[axis]);
        if (axis > NIFTI_CHANNEL && lengths[axis] > 1)
            return failure_set(failure, FAILURE_IMPOSSIBLE,
                               "The NIfTI file has more axes than x, y, z, time and channel. "
                               "Send a volume, or a series of them.");
    }
    return true;
}

static bool find_dtype(struct failure *failure, int code, struct scan *scan)
{
    scan->samples = code == DT_RGB24 ? 3 : code == DT_RGBA32 ? 4 : 1;
    for (scan->dtype = 0; code != DT_UNKNOWN && scan->dtype < DTYPE_COUNT; scan->dtype++)
        if (nifti_code_of(scan->dtype) == (scan->samples > 1 ? DT_UINT8 : code))
            return true;
    return failure_set(failure, FAILURE_UNKNOWN_FORMAT,
                       "The NIfTI file's voxels have the datatype %d (%s), which is not supported. "
                       "Save integers, or floats of 32 or 64 bits.",
                       code, nifti_datatype_string(code));
}

// libnifti2 trusts the lengths, and reports other faults on stderr, so those are checked first.
static bool read_header(struct arena *arena, struct bytes body, struct scan *scan)
{
    if (!check_signature(arena->failure, body, scan))
        return false;
    union header header = {0};
    bool one = is_version_1(scan);
    memcpy(&header, body.data, scan->header_size);
    if (scan->big_endian)
        swap_nifti_header(&header, one ? 1 : 2);
    for (size_t axis = 0; axis <= NIFTI_MAX_AXES; axis++)
        scan->lengths[axis] = one ? header.one.dim[axis] : header.two.dim[axis];
    // Some programs leave the offset at 0.
    double offset = one ? header.one.vox_offset : (double)header.two.vox_offset;
    scan->offset = (uint64_t)fmin(fmax(offset, scan->header_size + NIFTI_EXTENDER_SIZE), 0x1p62);
    if (!check_lengths(arena->failure, scan) ||
        !find_dtype(arena->failure, one ? header.one.datatype : header.two.datatype, scan) ||
        !(scan->kept = arena_zeroed(arena, 1, sizeof *scan->kept)))
        return false;
    nifti_image *image =
        one ? nifti_convert_n1hdr2nim(header.one, NULL) : nifti_convert_n2hdr2nim(header.two, NULL);
    if (!image)
        return failure_set(arena->failure, FAILURE_MALFORMED, "The NIfTI header is damaged.");
    scan->kept->image = *image;
    scan->kept->image.nifti_type = one ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI2_1;
    nifti_image_free(image);
    return true;
}

static bool pick_index(struct decoding *decoding, enum option option, int64_t length,
                       uint64_t *index)
{
    const struct options *options = decoding->options;
    bool given = option_given(options, option), is_channel = option == OPTION_CHANNEL;
    *index = is_channel ? options->channel : options->frame;
    decoding->options_used |= OPTION_BIT(option);
    return (given ? *index < (uint64_t)length : length == 1) ||
           failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "The NIfTI file has %" PRId64 " %s. Pick one with %s=0 to %" PRId64 "%s.",
                       length, is_channel ? "channels" : "time points", option_name(option),
                       length - 1, is_channel || given ? "" : ", or label each with batch=true");
}

// Finds the voxels that `channel`, `frame` and `batch` ask for, which lie together.
static bool select_voxels(struct decoding *decoding, struct bytes body, const struct scan *scan,
                          struct stored_array *array)
{
    const struct options *options = decoding->options;
    const int64_t *lengths = scan->lengths;
    bool has_time = lengths[0] >= NIFTI_TIME;
    bool keeps_time = has_time && options->batch && !option_given(options, OPTION_FRAME);
    uint64_t channel = 0, frame = 0;
    if ((lengths[NIFTI_CHANNEL] > 1 &&
         !pick_index(decoding, OPTION_CHANNEL, lengths[NIFTI_CHANNEL], &channel)) ||
        (has_time && !keeps_time &&
         !pick_index(decoding, OPTION_FRAME, lengths[NIFTI_TIME], &frame)))
        return false;
    *array = (struct stored_array){
        .data = body.data, .dtype = scan->dtype, .big_endian = scan->big_endian};
    for (int64_t axis = keeps_time ? NIFTI_TIME : has_time ? NIFTI_Z : lengths[0]; axis > 0; axis--)
        array->shape[array->rank++] = (uint64_t)lengths[axis];
    struct raster checked;
    if (!set_raster_shape(decoding, array->rank, array->shape, &checked))
        return false;

    uint64_t volume = (uint64_t)(lengths[NIFTI_X] * lengths[NIFTI_Y] * lengths[NIFTI_Z]) *
                      scan->samples * dtypes[scan->dtype].size;
    uint64_t factors[] = {volume, (uint64_t)lengths[NIFTI_TIME], (uint64_t)lengths[NIFTI_CHANNEL]};
    uint64_t promised = shape_size(3, factors);
    if (scan->offset > body.size || promised > body.size - scan->offset)
        return failure_caused(decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "The NIfTI file ends at byte %zu, but should have %" PRIu64
                              " bytes of voxels from byte %" PRIu64 ".",
                              body.size, promised, scan->offset);
    array->data += scan->offset + (channel * factors[1] + frame) * volume;
    return true;
}

// CT scans are 16-bit integers with a whole offset. They stay exact in half of float64's room.
static bool scales_to_int32(const nifti_image *image, enum dtype dtype)
{
    return dtypes[dtype].size <= 2 && image->scl_slope == floor(image->scl_slope) &&
           image->scl_inter == floor(image->scl_inter) &&
           fabs(image->scl_slope) * UINT16_MAX + fabs(image->scl_inter) <= INT32_MAX;
}

static bool apply_scaling(struct arena *arena, const nifti_image *image, struct stored_array *array)
{
    if (image->scl_slope == 0 || (image->scl_slope == 1 && image->scl_inter == 0))
        return true;
    enum dtype dtype = scales_to_int32(image, array->dtype) ? DTYPE_INT32 : DTYPE_FLOAT64;
    size_t count = shape_size(array->rank, array->shape);
    void *scaled = arena_alloc_staged(arena, count * dtypes[dtype].size);
    if (!scaled)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i % VOXELS_PER_CHECK == 0 && !arena_check_wanted(arena))
            return false;
        double value = dtype_load(array->dtype, array->data, i) * image->scl_slope;
        value += image->scl_inter; // in a step of its own, to be rounded as NumPy rounds it
        if (dtype == DTYPE_INT32)
            ((int32_t *)scaled)[i] = (int32_t)value;
        else
            ((double *)scaled)[i] = value;
    }
    array->data = scaled;
    array->dtype = dtype;
    return true;
}

static bool read_colours(struct decoding *decoding, const struct scan *scan, const uint8_t *voxels,
                         struct raster *raster)
{
    struct sample_form form = {.bits = 8,
                               .dtype = DTYPE_UINT8,
                               .samples = scan->samples,
                               .colour = true,
                               .has_alpha = scan->samples == 4,
                               .alpha = 3,
                               .channel_taken = scan->lengths[NIFTI_CHANNEL] > 1};
    struct picture picture;
    if (!picture_start(&picture, decoding, &form, (size_t)scan->lengths[NIFTI_X], raster))
        return false;
    for (size_t y = 0; y < picture.row_count; y++) {
        uint8_t *row = picture_band(&picture, y, 1);
        if (!row)
            return false;
        memcpy(row, voxels + y * picture.stored_row_size, picture.stored_row_size);
        if (!picture_take_band(&picture, y, 1))
            return false;
    }
    return true;
}

static void take_geometry(const struct kept_header *kept, struct raster *raster)
{
    const nifti_image *image = &kept->image;
    struct geometry *geometry = &raster->geometry;
    for (unsigned axis = NIFTI_X; axis <= NIFTI_Z && axis <= raster->rank; axis++)
        geometry->spacing[raster->rank - axis] = plausible_spacing(fabs(image->pixdim[axis]));
    geometry_set_unit(geometry, nifti_unit_name(image->xyz_units));
    geometry->nifti_header = kept;
}

bool read_nifti(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct scan scan = {0};
    struct stored_array array;
    struct raster *raster = &input->raster;
    input->kind = INPUT_IMAGE;
    if (!read_header(decoding->arena, body, &scan) ||
        !select_voxels(decoding, body, &scan, &array) ||
        !set_raster_shape(decoding, array.rank, array.shape, raster))
        return false;
    take_geometry(scan.kept, raster);
    if (scan.samples > 1)
        return read_colours(decoding, &scan, array.data, raster);
    if (!make_little_endian(decoding->arena, &array) ||
        !apply_scaling(decoding->arena, &scan.kept->image, &array))
        return false;
    raster->pixels = array.data;
    raster->dtype = array.dtype;
    return true;
}

// NIfTI-1 and -2 in one file. libnifti2 interprets the header, and the voxels are used where they
// lie. x varies fastest, so the axes are time, z, y and x: the reverse of nibabel's.
#include "api/formats/common/nifti_types.h"
#include "api/formats/decode/picture/calibration.h"
#include "api/formats/decode/picture/nifti_geometry.h"
#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/stored_array.h"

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

// Each is its size, its code and its data. They end at the voxels, or where they stop making sense.
static bool keep_extensions(struct arena *arena, struct bytes body, const struct scan *scan)
{
    enum { ALIGNMENT = 16 };
    size_t start = scan->header_size + NIFTI_EXTENDER_SIZE, room = scan->offset - start, at = 0;
    if (room < ALIGNMENT || !body.data[scan->header_size])
        return true;
    uint8_t *kept = arena_alloc(arena, room);
    if (!kept)
        return false;
    memcpy(kept, body.data + start, room);
    for (uint32_t size = 0; room - at >= ALIGNMENT; at += size) {
        if (scan->big_endian)
            nifti_swap_4bytes(2, kept + at);
        memcpy(&size, kept + at, sizeof size);
        if (size == 0 || size % ALIGNMENT || size > room - at)
            break;
    }
    scan->kept->extensions = kept;
    scan->kept->extensions_size = at;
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
    return picture_read(decoding, &form, voxels, raster);
}

bool read_nifti(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct scan scan = {0};
    struct stored_array array;
    struct raster *raster = &input->raster;
    input->kind = INPUT_IMAGE;
    if (!read_header(decoding->arena, body, &scan) ||
        !select_voxels(decoding, body, &scan, &array) ||
        !set_raster_shape(decoding, array.rank, array.shape, raster) ||
        !keep_extensions(decoding->arena, body, &scan))
        return false;
    take_nifti_geometry(scan.kept, raster);
    if (scan.samples > 1)
        return read_colours(decoding, &scan, array.data, raster);
    if (!make_little_endian(decoding->arena, &array))
        return false;
    raster->pixels = array.data;
    raster->dtype = array.dtype;
    const nifti_image *image = &scan.kept->image;
    struct calibration line = {CURVE_POLYNOMIAL, {image->scl_inter, image->scl_slope}};
    return image->scl_slope == 0 || calibrate(decoding->arena, &line, raster);
}

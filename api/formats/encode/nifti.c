// NIfTI replies. That to a NIfTI file has its version, extensions and both transforms, so it lies
// on the scan in a viewer. That to any other image has the spacing alone.
#include "api/formats/encode/nifti.h"

#include "api/core/common/units.h"
#include "api/formats/common/nifti_types.h"
#include "api/formats/encode/geometry.h"

// Lengths go into the largest of NIfTI's units that is no larger than theirs. Returns the factor.
static double choose_unit(const char *unit, nifti_image *image)
{
    double metres = unit_in_metres(unit);
    if (metres == 0)
        return 1;
    image->xyz_units = metres >= 1      ? NIFTI_UNITS_METER
                       : metres >= 1e-3 ? NIFTI_UNITS_MM
                                        : NIFTI_UNITS_MICRON;
    return metres / unit_in_metres(nifti_unit_name(image->xyz_units));
}

static nifti_image plain_image(const struct geometry *geometry, unsigned rank)
{
    nifti_image image = {
        .nifti_type = NIFTI_FTYPE_NIFTI1_1, .sform_code = NIFTI_XFORM_ALIGNED_ANAT, .dt = 1};
    double factor = choose_unit(geometry->unit, &image);
    double *sizes[] = {&image.dx, &image.dy, &image.dz};
    for (unsigned axis = 0; axis < 3; axis++) {
        double spacing = axis < rank ? geometry->spacing[rank - 1 - axis] : 0;
        image.sto_xyz.m[axis][axis] = *sizes[axis] = spacing > 0 ? spacing * factor : 1;
    }
    return image;
}

static void set_lengths(nifti_image *image, const struct array *array)
{
    // A scan's last axes of length 1 stay, though the array lacks them.
    if ((uint64_t)image->nvox != array_size(array) || image->ndim < array->rank)
        image->ndim = array->rank;
    int64_t *lengths[NIFTI_MAX_AXES] = {&image->nx, &image->ny, &image->nz, &image->nt,
                                        &image->nu, &image->nv, &image->nw};
    for (unsigned axis = 0; axis < NIFTI_MAX_AXES; axis++) {
        *lengths[axis] = axis < array->rank ? (int64_t)array->shape[array->rank - 1 - axis] : 1;
        if (*lengths[axis] > INT16_MAX)
            image->nifti_type = NIFTI_FTYPE_NIFTI2_1;
    }
}

// What the scan said of its own values does not hold for these.
static void set_values(nifti_image *image, enum dtype dtype)
{
    image->datatype = nifti_code_of(dtype);
    image->nbyper = (int)dtypes[dtype].size;
    image->scl_slope = 1;
    image->scl_inter = image->cal_min = image->cal_max = 0;
    image->intent_code = NIFTI_INTENT_NONE;
    image->intent_p1 = image->intent_p2 = image->intent_p3 = 0;
    image->intent_name[0] = image->aux_file[0] = '\0';
}

static bool add_header(struct reply_body *body, struct kept_header *kept)
{
    static const char signature[] = {'n', '+', '2', 0, '\r', '\n', 0x1a, '\n'};
    nifti_image *image = &kept->image;
    bool one = image->nifti_type == NIFTI_FTYPE_NIFTI1_1;
    size_t size = (one ? sizeof(nifti_1_header) : sizeof(nifti_2_header)) + NIFTI_EXTENDER_SIZE;
    uint8_t *header = arena_zeroed(body->arena, size, 1);
    if (!header)
        return false;
    image->iname_offset = (int64_t)(size + kept->extensions_size);
    header[size - NIFTI_EXTENDER_SIZE] = kept->extensions_size > 0;
    if (one ? nifti_convert_nim2n1hdr(image, (void *)header)
            : nifti_convert_nim2n2hdr(image, (void *)header))
        return failure_set(body->arena->failure, FAILURE_INTERNAL, "libnifti2 made no header.");
    if (!one) // libnifti2 leaves out the signature's second half
        memcpy(((nifti_2_header *)header)->magic, signature, sizeof signature);
    return body_add(body, header, size) &&
           (!kept->extensions_size || body_add(body, kept->extensions, kept->extensions_size));
}

static bool widen_halves(struct arena *arena, struct array *array)
{
    float *wide = arena_alloc(arena, array_size(array) * sizeof *wide);
    for (size_t i = 0, count = array_size(array); wide && i < count; i++)
        wide[i] = (float)dtype_load(array->dtype, array->data, i);
    array->data = wide;
    array->dtype = DTYPE_FLOAT32;
    return wide != NULL;
}

bool encode_nifti(const struct encoding *encoding, struct reply_body *body)
{
    struct array array = *encoding->main;
    if (array_size(&array) == 0)
        return failure_set(encoding->arena->failure, FAILURE_INAPPLICABLE,
                           "output=nifti cannot hold an empty array. Use output=npy or json.");
    if (array.dtype == DTYPE_FLOAT16 && !widen_halves(encoding->arena, &array))
        return false;
    struct geometry geometry = reply_geometry(encoding);
    struct kept_header header =
        geometry.nifti_header ? *geometry.nifti_header
                              : (struct kept_header){.image = plain_image(&geometry, array.rank)};
    set_lengths(&header.image, &array);
    set_values(&header.image, array.dtype == DTYPE_BOOL ? DTYPE_UINT8 : array.dtype);
    return add_header(body, &header) &&
           body_add(body, array.data, array_size(&array) * dtypes[array.dtype].size);
}

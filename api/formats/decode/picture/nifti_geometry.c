#include "api/formats/decode/picture/nifti_geometry.h"

#include "api/core/common/units.h"

// As nibabel chooses: the sform, or else the qform. In millimetres, which is also the usual unit of
// a file that names none.
static struct placement place_scan(const nifti_image *image)
{
    if (image->sform_code <= 0 && image->qform_code <= 0)
        return (struct placement){0};
    const nifti_dmat44 *affine = image->sform_code > 0 ? &image->sto_xyz : &image->qto_xyz;
    double metres = unit_in_metres(nifti_unit_name(image->xyz_units));
    double scale = metres > 0 ? metres * 1e3 : 1;
    struct placement placement = {.world = WORLD_SCANNER};
    for (size_t i = 0; i < 3; i++) {
        placement.origin[i] = affine->m[i][3] * scale;
        for (size_t axis = 0; axis < 3; axis++)
            placement.steps[axis][i] = affine->m[i][axis] * scale;
    }
    return placement;
}

static bool agree(double a, double b)
{
    return fabs(a - b) <= 0.01 * fabs(b);
}

// An sform into an atlas may scale the subject, so only one that stands for the scanner counts. A
// tilted gantry shears it: slices are then further apart along z than they are thick.
static void compare_with_sform(const nifti_image *image, unsigned rank, struct geometry *geometry)
{
    if (image->sform_code <= 0 ||
        (image->sform_code > NIFTI_XFORM_ALIGNED_ANAT && image->qform_code > 0))
        return;
    double sizes[3];
    nifti_dmat33 turn;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < 3; i++)
            turn.m[axis][i] = image->sto_xyz.m[i][axis];
        sizes[axis] = hypot(hypot(turn.m[axis][0], turn.m[axis][1]), turn.m[axis][2]);
        if (!plausible_spacing(sizes[axis]))
            return;
    }
    double thickness = fabs(nifti_dmat33_determ(turn)) / (sizes[0] * sizes[1]);
    if (agree(sizes[0], fabs(image->dx)) && agree(sizes[1], fabs(image->dy)) &&
        (rank < 3 || agree(sizes[2], fabs(image->dz)) || agree(thickness, fabs(image->dz))))
        return;
    for (size_t axis = 0; axis < 3; axis++)
        geometry->rival_spacing[2 - axis] = sizes[axis];
}

void take_nifti_geometry(const struct kept_header *header, struct raster *raster)
{
    const nifti_image *image = &header->image;
    struct geometry *geometry = &raster->geometry;
    for (unsigned axis = NIFTI_X; axis <= NIFTI_Z && axis <= raster->rank; axis++)
        geometry->spacing[raster->rank - axis] = plausible_spacing(fabs(image->pixdim[axis]));
    geometry_set_unit(geometry, nifti_unit_name(image->xyz_units));
    compare_with_sform(image, raster->rank, geometry);
    geometry->placement = place_scan(image);
    geometry->nifti_header = header;
}

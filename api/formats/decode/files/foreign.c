#include "api/formats/decode/files/foreign.h"

#include <string.h>

#define AT(offset, text)                                                                           \
    {                                                                                              \
        offset, text, sizeof(text) - 1                                                             \
    }

#define DICOM AT(128, "DICM\2\0")

#define AS_PICTURE "Save it as PNG or TIFF"
#define AS_SCAN "Convert it to NIfTI, TIFF or npy"
#define AS_OME "Export it as OME-TIFF"
#define FOR_ARROW "Send it with the Python client (skerry[arrow]), or save it as CSV"

struct signature {
    size_t offset;
    const char *bytes;
    size_t size;
};

// Where the first signature could be ordinary text, a second one cannot.
static const struct foreign_format {
    struct signature signatures[2];
    const char *name, *advice;
} foreign_formats[] = {
    {{DICOM}, "a DICOM file", "Convert its series to NIfTI, as dcm2niix does"},
    {{AT(0, "ObjectType = ")}, "a MetaImage (MHA) file", AS_SCAN},
    {{AT(208, "MAP "), AT(13, "\0\0")}, "an MRC volume", AS_SCAN},
    {{AT(0, "NRRD000")}, "an NRRD volume", AS_SCAN},
    {{AT(0, "# vtk DataFile")}, "a VTK file", AS_SCAN},
    {{AT(0, "SIMPLE  =")}, "a FITS file", "Save its array as npy"},
    {{AT(0, "\x89HDF\r\n")}, "an HDF5 file", "Save its array as npy"},
    {{AT(0, "MATLAB "), AT(126, "IM")}, "a MATLAB file", "Save its array as npy or TIFF"},
    {{AT(0, "CDF\1")}, "a NetCDF file", "Save its array as npy"},
    {{AT(0, "CDF\2")}, "a NetCDF file", "Save its array as npy"},
    {{AT(0, "ZISRAWFILE\0")}, "a Zeiss CZI file", AS_OME},
    {{AT(0, "\xda\xce\xbe\x0a")}, "a Nikon ND2 file", AS_OME},
    {{AT(0, "\x70\0\0\0"), AT(8, "\x2a")}, "a Leica LIF file", AS_OME},
    {{AT(0, "BM"), AT(6, "\0\0\0\0")}, "a BMP picture", AS_PICTURE},
    {{AT(0, "RIFF"), AT(8, "WEBP")}, "a WebP picture", AS_PICTURE},
    {{AT(0, "GIF87a")}, "a GIF picture", AS_PICTURE},
    {{AT(0, "GIF89a")}, "a GIF picture", AS_PICTURE},
    {{AT(0, "\0\0\0\x0cjP  ")}, "a JPEG 2000 picture", AS_PICTURE},
    {{AT(0, "\xff\x4f\xff\x51")}, "a JPEG 2000 picture", AS_PICTURE},
    {{AT(0, "\0\0\0\x0cJXL ")}, "a JPEG XL picture", AS_PICTURE},
    {{AT(0, "\0\0"), AT(4, "ftyp")}, "an HEIF or AVIF picture, or an MP4 film", AS_PICTURE},
    {{AT(0, "8BPS\0")}, "a Photoshop document", AS_PICTURE},
    {{AT(0, "\x76\x2f\x31\x01")}, "an OpenEXR picture", "Save it as TIFF"},
    {{AT(0, "%PDF-")}, "a PDF document", "Save its picture as PNG or TIFF"},
    {{AT(0, "PAR1\x15")}, "a Parquet table", FOR_ARROW},
    {{AT(0, "ARROW1\0\0")}, "an Arrow or Feather table", FOR_ARROW},
    {{AT(0, "\xff\xff\xff\xff")}, "perhaps an Arrow stream", FOR_ARROW},
    {{AT(0, "SQLite format 3\0")}, "an SQLite database or a GeoPackage", "Export CSV or GeoTIFF"},
    {{AT(257, "ustar"), AT(99, "\0")}, "a tar archive", "Send the file that is inside it"},
    {{AT(0, "\xfd\x37zXZ\0")}, "compressed with xz", "Use gzip or zstd"},
    {{AT(0, "BZh"), AT(4, "1AY&SY")}, "compressed with bzip2", "Use gzip or zstd"},
};

static bool has_signature(struct bytes body, struct signature signature)
{
    return signature.size == 0 ||
           (body.size >= signature.offset + signature.size &&
            memcmp(body.data + signature.offset, signature.bytes, signature.size) == 0);
}

bool is_dicom(struct bytes body)
{
    return has_signature(body, (struct signature)DICOM);
}

bool check_not_foreign(struct failure *failure, struct bytes body)
{
    for (size_t i = 0; i < sizeof foreign_formats / sizeof *foreign_formats; i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (has_signature(body, format->signatures[0]) &&
            has_signature(body, format->signatures[1]))
            return failure_set(failure, FAILURE_UNKNOWN_FORMAT,
                               "The body is %s, which is not supported. %s.", format->name,
                               format->advice);
    }
    return true;
}

// The table of reply forms.
#include "api/formats/encode/columns.h"
#include "api/formats/encode/encode.h"
#include "api/formats/encode/nifti.h"

const struct output_form output_forms[OUTPUT_COUNT] = {
    [OUTPUT_JSON] = {.media_type = "application/json", .encode = encode_json_members},
    [OUTPUT_NPY] = {"application/x-npy", encode_npy, .binary = true, .one_array = true},
    [OUTPUT_RAW] = {"application/octet-stream", encode_raw, .binary = true, .one_array = true},
    [OUTPUT_NPZ] = {"application/x-npz", encode_npz, .binary = true},
    [OUTPUT_CSV] = {.media_type = "text/csv; charset=utf-8", .encode = encode_csv},
    [OUTPUT_TIFF] = {"image/tiff", encode_tiff, .binary = true, .one_array = true},
    [OUTPUT_PNG] = {"image/png", encode_png, .compressed = true},
    [OUTPUT_COLUMNS] = {"application/x-skerry-columns", encode_columns, .binary = true},
    [OUTPUT_NIFTI] = {"application/x-nifti", encode_nifti, .binary = true, .one_array = true},
    [OUTPUT_RUNS] = {"application/x-skerry-runs", encode_runs, .binary = true, .compressed = true},
};

// Files that people will try and that Skerry does not read, so that the refusal can say what to do.
#pragma once

#include "api/formats/decode/decode.h"

// False, with `failure` told why, if the body is such a file.
bool check_not_foreign(struct failure *failure, struct bytes body);

bool is_dicom(struct bytes body);

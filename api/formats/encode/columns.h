// Replies in the columns format.
#pragma once

#include "api/formats/encode/encode.h"

// The arrays that encode_npz writes, with text as offsets and bytes, and the parts of keys.
encoder encode_columns;

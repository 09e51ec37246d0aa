// Whether a table's first row names its columns, judged by the rows under it.
#pragma once

#include "api/formats/decode/table/table.h"

enum row_verdict { IS_DATA, IS_EITHER, IS_HEADER };

// For row `at` of the sample. `ends` are the columns that would hold its ids.
enum row_verdict judge_first_row(const struct table_sample *sample, size_t at,
                                 const size_t ends[2]);

// Whether one of the row's ids is an end of another edge, anywhere later in the table.
bool ids_occur_again(const struct table_sample *sample, size_t at, const size_t ends[2]);

// Whether a field has the pattern of some field under it, as "crm-104" has that of "crm-215".
bool looks_like_its_column(const struct table_sample *sample, size_t at, size_t column);

// R's write.table, and pandas with spaces, give the rows' names no field in the header.
bool lacks_row_names(const struct table_sample *sample, size_t at);

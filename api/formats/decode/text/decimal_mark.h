// Numbers such as "0,5", "1.234,5" and "1,200". A column has one decimal mark, and the other mark
// groups thousands. "1,200" alone does not show which is which, so the rest of the column decides.
#pragma once

#include "api/formats/decode/text/text.h"

enum { DECIMAL_SIZE = 64 };

// Gives a number as parse_decimal takes it, in `buffer` if it must be rewritten. Other text is
// returned as it is. `mark` is the decimal mark, or 0 if that is not yet known. `*evidence` starts
// as 0, and gathers bits that say what the column has held.
struct span plain_decimal(struct span text, char mark, unsigned *evidence,
                          char buffer[DECIMAL_SIZE]);

// Likewise for "1 250,5" and "1'250.5", in which a point or a comma can only be the decimal mark.
struct span unspaced_decimal(struct span text, unsigned *evidence, char buffer[DECIMAL_SIZE]);

enum decimal_verdict {
    DECIMALS_RIGHT,
    DECIMALS_MISREAD, // read the column again, with the mark that has been set
    DECIMALS_AMBIGUOUS,
};

// For when the whole column has been read. `delimiter` is its table's, or 0.
enum decimal_verdict judge_decimals(char *mark, unsigned evidence, char delimiter);

// Reports DECIMALS_AMBIGUOUS, and returns false. `what` is such as "weights".
bool refuse_decimals(struct failure *failure, const char *what);

// With either mark.
bool is_number(struct span text);

static inline bool is_word(struct span text)
{
    return !is_number(text) && !is_missing_value(text);
}

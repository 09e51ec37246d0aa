// Prints text into a body, block by block, so that nothing is ever moved or measured first.
//
// Failure sticks: once there is no more room, whatever is printed is dropped and printer_finish
// returns false. So printing needs no checks, though a long loop may stop on `failed`.
#pragma once

#include "api/formats/encode/digits.h"
#include "api/formats/encode/encode.h"

// Start one as {.body = ...}, or with printer_into().
struct printer {
    struct reply_body *body;
    char *start, *at, *end; // the block being filled
    size_t block_size;
    bool ascii; // strings escape every character beyond ASCII, as a header needs
    bool failed;
    char spill[2 * MAX_DIGITS]; // where text goes after a failure
};

// Prints into a fixed buffer instead of a body.
static inline struct printer printer_into(char *buffer, size_t size)
{
    return (struct printer){.start = buffer, .at = buffer, .end = buffer + size};
}

// Adds what has been printed to the body. Printing may go on afterwards.
bool printer_finish(struct printer *printer);

void printer_next_block(struct printer *printer);

// Where to write a number and a few marks; then set `at` to their end.
static inline char *printer_room(struct printer *printer)
{
    if (!printer->at || (size_t)(printer->end - printer->at) < sizeof printer->spill)
        printer_next_block(printer);
    return printer->at;
}

static inline void print_char(struct printer *printer, char character)
{
    *printer_room(printer) = character;
    printer->at++;
}

static inline void print_integer(struct printer *printer, int64_t value)
{
    printer->at = digits_of_signed(printer_room(printer), value);
}

void print_bytes(struct printer *printer, const char *bytes, size_t size);
void print_text(struct printer *printer, const char *text);

// A JSON string, which is valid UTF-8 whatever `bytes` holds.
void print_json_bytes(struct printer *printer, const char *bytes, size_t size);
void print_json_string(struct printer *printer, const char *text);
// ,"name":
void print_json_key(struct printer *printer, const char *name);

// The id at a position, if the ids are not strings.
void print_integer_id(struct printer *printer, const struct vertex_ids *ids, uint32_t position);

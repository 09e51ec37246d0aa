#include "api/encode/printer.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 4 << 20 };

enum { REPLACEMENT_CHARACTER = 0xfffd };

bool printer_finish(struct printer *printer)
{
    if (!printer->failed && printer->body && printer->at) {
        size_t size = (size_t)(printer->at - printer->start);
        printer->failed = !body_add(printer->body, printer->start, size);
        printer->start = printer->at;
    }
    return !printer->failed;
}

void printer_next_block(struct printer *printer)
{
    char *block = NULL;
    if (printer->body && printer_finish(printer)) {
        if (printer->block_size < LARGEST_BLOCK)
            printer->block_size = printer->block_size ? 4 * printer->block_size : FIRST_BLOCK;
        block = arena_alloc(printer->body->arena, printer->block_size);
    }
    printer->failed = !block;
    printer->start = printer->at = block ? block : printer->spill;
    printer->end = printer->start + (block ? printer->block_size : sizeof printer->spill);
}

void print_bytes(struct printer *printer, const char *bytes, size_t size)
{
    while (size) {
        char *at = printer_room(printer);
        size_t room = (size_t)(printer->end - at);
        size_t piece = size < room ? size : room;
        printer->at = mempcpy(at, bytes, piece);
        bytes += piece;
        size -= piece;
    }
}

void print_text(struct printer *printer, const char *text)
{
    print_bytes(printer, text, strlen(text));
}

// Reads one character, and returns its length in bytes: 0 if it is not well-formed UTF-8.
static size_t read_utf8(const uint8_t *bytes, size_t size, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > size)
        return 0;
    *character &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character < least[length] || *character > 0x10ffff || surrogate ? 0 : length;
}

static void print_escape(struct printer *printer, uint32_t character)
{
    char text[MAX_DIGITS];
    if (character == '"' || character == '\\')
        snprintf(text, sizeof text, "\\%c", (int)character);
    else if (character <= 0xffff)
        snprintf(text, sizeof text, "\\u%04x", character);
    else
        snprintf(text, sizeof text, "\\u%04x\\u%04x", 0xd800 + ((character - 0x10000) >> 10),
                 0xdc00 + (character & 0x3ff));
    print_text(printer, text);
}

void print_json_bytes(struct printer *printer, const char *bytes, size_t size)
{
    print_char(printer, '"');
    size_t printed = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        size_t length = read_utf8((const uint8_t *)bytes + at, size - at, &character);
        if (length == 0 || character < ' ' || character == '"' || character == '\\' ||
            (printer->ascii && character > '~')) {
            print_bytes(printer, bytes + printed, at - printed);
            print_escape(printer, length ? character : REPLACEMENT_CHARACTER);
            length += length == 0;
            printed = at + length;
        }
        at += length;
    }
    print_bytes(printer, bytes + printed, size - printed);
    print_char(printer, '"');
}

void print_json_string(struct printer *printer, const char *text)
{
    print_json_bytes(printer, text, strlen(text));
}

void print_json_key(struct printer *printer, const char *name)
{
    print_text(printer, ",\"");
    print_text(printer, name);
    print_text(printer, "\":");
}

void print_integer_id(struct printer *printer, const struct vertex_ids *ids, uint32_t position)
{
    int64_t id = integer_id(ids, position);
    char *at = printer_room(printer);
    printer->at =
        ids->is_unsigned ? digits_of_unsigned(at, (uint64_t)id) : digits_of_signed(at, id);
}

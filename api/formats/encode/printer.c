#include "api/formats/encode/printer.h"

#include <stdio.h>
#include <string.h>
#include <unistr.h>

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
        ucs4_t character = 0; // the replacement character, where the bytes are not UTF-8
        size_t length = (size_t)u8_mbtouc(&character, (const uint8_t *)bytes + at, size - at);
        if (character == REPLACEMENT_CHARACTER || character < ' ' || character == '"' ||
            character == '\\' || (printer->ascii && character > '~')) {
            print_bytes(printer, bytes + printed, at - printed);
            print_escape(printer, character);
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

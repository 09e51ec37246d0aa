// Callbacks that make libpng use an arena, given as its memory pointer, and keep off stderr.
#pragma once

#include <png.h>

#include "pipelines/values/arena.h"

static inline png_voidp allocate_for_png(png_structp png, png_alloc_size_t size)
{
    return arena_alloc(png_get_mem_ptr(png), size);
}

static inline void free_for_png(png_structp png, png_voidp memory)
{
    arena_free(png_get_mem_ptr(png), memory);
}

static inline void ignore_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

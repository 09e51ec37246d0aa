#include "api/formats/decode/tiff/ome.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/decode/stored_array.h"

// A plane that lies in this file.
struct own_plane {
    uint64_t index[OME_AXES];
    uint32_t page;
};

struct search {
    struct arena *arena;
    const struct ome_document *document;
    uint64_t page_count, first_samples;
    uint64_t next_page; // for an image that names none
    // Of the image in hand. A page holds one plane, so all the images have no more than there are
    // pages.
    struct own_plane *planes;
    size_t count, room;
};

// Micro-Manager leaves the file's own UUID out. The first that is named then has to stand for it.
static uint64_t own_file(const struct ome_document *document)
{
    for (size_t i = 0; i < document->placement_count; i++)
        if (document->placements[i].file == document->file && document->file)
            return document->file;
    return document->placement_count ? document->placements[0].file : 0;
}

static bool step_to_next_plane(const uint64_t *lengths, uint64_t *index)
{
    for (size_t axis = OME_AXES; axis-- > 0; index[axis] = 0)
        if (++index[axis] < lengths[axis])
            return true;
    return false;
}

static bool add_planes(struct search *search, const uint64_t *lengths,
                       const struct ome_placement *placement)
{
    struct own_plane plane;
    for (size_t axis = 0; axis < OME_AXES; axis++)
        if ((plane.index[axis] = placement->first[axis]) >= lengths[axis])
            return true;
    for (uint64_t i = 0; i < placement->count; i++) {
        if (search->room == 0 || placement->page >= search->page_count ||
            i >= search->page_count - placement->page)
            return false;
        search->room--;
        plane.page = (uint32_t)(placement->page + i);
        search->next_page = plane.page + (uint64_t)1;
        search->planes[search->count++] = plane;
        if (!step_to_next_plane(lengths, plane.index))
            break;
    }
    return true;
}

// False if it names pages that the file lacks.
static bool list_own_planes(struct search *search, const struct ome_entry *entry, uint64_t file,
                            const uint64_t *lengths)
{
    search->count = 0;
    if (entry->placement_count == 0)
        return add_planes(search, lengths,
                          &(struct ome_placement){.page = search->next_page, .count = UINT64_MAX});
    const struct ome_placement *placement = search->document->placements + entry->first_placement;
    for (size_t i = 0; i < entry->placement_count; i++, placement++)
        if ((!placement->file || placement->file == file) &&
            !add_planes(search, lengths, placement))
            return false;
    return true;
}

static int compare_planes(const void *a, const void *b)
{
    const uint64_t *left = ((const struct own_plane *)a)->index;
    const uint64_t *right = ((const struct own_plane *)b)->index;
    for (size_t axis = 0; axis < OME_AXES; axis++)
        if (left[axis] != right[axis])
            return left[axis] < right[axis] ? -1 : 1;
    return 0;
}

// Sorts the planes, and finds how many there are along each axis. False if they fill no such box.
static bool measure_box(struct search *search, uint64_t *lengths)
{
    struct own_plane *planes = search->planes;
    qsort(planes, search->count, sizeof *planes, compare_planes);
    size_t stride = 1;
    for (size_t axis = OME_AXES; axis-- > 0;) {
        size_t run = 1; // of planes that agree with the first on all the slower axes
        while (run < search->count &&
               memcmp(planes[run].index, planes[0].index, axis * sizeof *planes->index) == 0)
            run++;
        lengths[axis] = run / stride;
        if (search->count % run || run % stride)
            return false;
        for (size_t i = 0; i < search->count; i++)
            if (planes[i].index[axis] != planes[i % run / stride * stride].index[axis])
                return false;
        stride = run;
    }
    return true;
}

static void describe_image(const struct search *search, const struct ome_entry *entry,
                           struct ome_image *image)
{
    *image = (struct ome_image){.samples = entry->samples ? entry->samples : search->first_samples,
                                .geometry = entry->geometry,
                                .only_slices = search->document->entry_count == 1};
    memcpy(image->letters, entry->letters, sizeof image->letters);
    for (size_t axis = 0; axis < OME_AXES; axis++) {
        uint64_t length = entry->lengths[axis];
        bool counts_samples = entry->letters[axis] == 'C' && length % image->samples == 0;
        image->lengths[axis] = counts_samples ? length / image->samples : length;
        image->only_slices &= entry->letters[axis] == 'Z' || image->lengths[axis] <= 1;
    }
}

// Gives the image the pages of one of its time points, or of all if `time` is UINT64_MAX.
static bool take_pages(const struct search *search, size_t time_axis, uint64_t time,
                       struct ome_image *image)
{
    uint64_t stride =
        shape_size(OME_AXES - 1 - (unsigned)time_axis, image->lengths + time_axis + 1);
    if (!(image->pages = arena_alloc(search->arena, search->count * sizeof *image->pages)))
        return false;
    for (size_t i = 0, kept = 0; i < search->count; i++)
        if (time == UINT64_MAX || i / stride % image->lengths[time_axis] == time)
            image->pages[kept++] = search->planes[i].page;
    if (time != UINT64_MAX)
        image->lengths[time_axis] = 1;
    return true;
}

// Goes through the images that have planes here, and counts them and their time points. It stops at
// time point `frame` if that is not UINT64_MAX, and otherwise leaves the first image whole.
static bool visit_images(struct search *search, uint64_t frame, uint64_t *images, uint64_t *frames,
                         struct ome_image *chosen)
{
    const struct ome_document *document = search->document;
    uint64_t file = own_file(document);
    search->room = search->page_count;
    search->next_page = *images = *frames = 0;
    for (size_t i = 0; i < document->entry_count; i++) {
        struct ome_image image;
        describe_image(search, &document->entries[i], &image);
        if (!list_own_planes(search, &document->entries[i], file, image.lengths) ||
            (search->count > 0 && !measure_box(search, image.lengths))) {
            *chosen = image;
            chosen->fault = "lists other pages than the file has";
            return true;
        }
        if (search->count == 0)
            continue;
        const char *letter = memchr(image.letters, 'T', OME_AXES);
        size_t time_axis = letter ? (size_t)(letter - image.letters) : 0;
        uint64_t time = frame == UINT64_MAX ? frame : frame - *frames;
        ++*images;
        *frames += image.lengths[time_axis];
        if (frame == UINT64_MAX ? *images > 1 : frame >= *frames)
            continue;
        *chosen = image;
        if (!take_pages(search, time_axis, time, chosen))
            return false;
        if (frame != UINT64_MAX)
            return true;
    }
    if (*images == 0 || search->room > 0)
        *chosen = (struct ome_image){.geometry = chosen->geometry,
                                     .fault = "does not list all of the file's pages",
                                     .only_slices = chosen->only_slices};
    return true;
}

bool choose_ome_image(struct decoding *decoding, const char *description, uint64_t page_count,
                      uint64_t samples, struct ome_image *image)
{
    *image = (struct ome_image){0};
    const char *text = strchr(description, '<');
    if (!text || (!strstr(text, "<OME") && !strstr(text, ":OME")))
        return true;
    struct ome_document document;
    struct search search = {decoding->arena, &document, page_count, .first_samples = samples};
    if (!parse_ome(decoding->arena, text, &document))
        return false;
    if (document.damaged) {
        image->fault = "cannot be read as XML";
        return true;
    }
    uint64_t images = 0, frames = 0;
    if (!(search.planes = arena_alloc(decoding->arena, page_count * sizeof *search.planes)) ||
        !visit_images(&search, UINT64_MAX, &images, &frames, image))
        return false;
    if (images < 2 || image->fault)
        return true;
    bool picked = option_given(decoding->options, OPTION_FRAME);
    decoding->options_used |= OPTION_BIT(OPTION_FRAME);
    if (picked && decoding->options->frame < frames)
        return visit_images(&search, decoding->options->frame, &images, &frames, image);
    return failure_set(decoding->arena->failure, picked ? FAILURE_IMPOSSIBLE : FAILURE_AMBIGUOUS,
                       "The OME-TIFF holds %" PRIu64 " images%s. Pick one with %s.", images,
                       frames > images ? ", and `frame` counts the time points of each in turn"
                                       : "",
                       list_choices(OPTION_FRAME, frames).text);
}

#include "api/formats/decode/tiff/tiff_layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/decode/array/colour_axis.h"
#include "api/formats/decode/stored_array.h"
#include "api/formats/decode/tiff/ome.h"

enum { MAX_AXES = 12, CJSON_BYTES_PER_BYTE = 48 };

// Slowest first. C is channels, T is times and I is pages or series of no stated meaning.
struct axis_list {
    unsigned count;
    char letters[MAX_AXES];
    uint64_t lengths[MAX_AXES];
    uint64_t plane_size; // 1 if the axes count planes; else they count pixels, this many a plane
};

static void insert_axis(struct axis_list *axes, unsigned place, char letter, uint64_t length)
{
    for (unsigned i = axes->count++; i > place; i--) {
        axes->letters[i] = axes->letters[i - 1];
        axes->lengths[i] = axes->lengths[i - 1];
    }
    axes->letters[place] = letter;
    axes->lengths[place] = length;
}

static void remove_axis(struct axis_list *axes, unsigned place)
{
    for (axes->count--; place < axes->count; place++) {
        axes->letters[place] = axes->letters[place + 1];
        axes->lengths[place] = axes->lengths[place + 1];
    }
}

static uint64_t count_planes(const struct axis_list *axes)
{
    return shape_size(axes->count, axes->lengths) / axes->plane_size;
}

// For a description that does not fit the file. Its pages can then only be taken as slices, which
// is a guess if they may be channels or times. Returns false either way.
static bool set_aside(struct decoding *decoding, const struct tiff_contents *contents,
                      const char *source, const char *fault, bool only_slices)
{
    const struct options *options = decoding->options;
    if (contents->page_count > 1 && !only_slices && !asks_for_volume(options) &&
        !option_given(options, OPTION_FRAME))
        failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                    "The TIFF's %s description %s, so its %" PRIu64
                    " pages could be slices, channels or times. Give connectivity=6 for a volume, "
                    "batch=true to label each page, or %s for one.",
                    source, fault, contents->page_count,
                    list_choices(OPTION_FRAME, contents->page_count).text);
    return false;
}

static bool has_only_slices(const struct axis_list *axes)
{
    for (unsigned axis = 0; axis < axes->count; axis++)
        if ((axes->letters[axis] == 'C' || axes->letters[axis] == 'T') && axes->lengths[axis] > 1)
            return false;
    return axes->count <= 3;
}

// Whether the file has the pages that its description promises. A stale description is set aside,
// but a stack that breaks off is a failure.
static bool has_pages(struct decoding *decoding, const struct tiff_contents *contents,
                      const struct axis_list *axes, uint64_t promised, const char *source,
                      struct tiff_layout *layout)
{
    if (promised > 0 && promised <= contents->page_count)
        return true;
    layout->past_only_page = promised > 0 && promised <= contents->room_for_pages;
    if (promised > contents->room_for_pages && contents->room_for_pages > 1)
        return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                           "The TIFF ends within page %" PRIu64 " of the %" PRIu64
                           " that its %s description lists. Send the whole file.",
                           contents->room_for_pages, promised, source);
    return layout->past_only_page ||
           set_aside(decoding, contents, source, "lists other pages than the file has",
                     has_only_slices(axes));
}

static uint64_t imagej_length(const char *description, const char *key)
{
    const char *value = imagej_value(description, key);
    return value ? strtoull(value, NULL, 10) : 1;
}

static bool imagej_axes(struct decoding *decoding, const struct tiff_contents *contents,
                        struct axis_list *axes, struct tiff_layout *layout)
{
    const char *text = contents->description;
    *axes = (struct axis_list){3,
                               "TZC",
                               {imagej_length(text, "frames"), imagej_length(text, "slices"),
                                imagej_length(text, "channels")},
                               1};
    if (count_planes(axes) == 1) {
        uint64_t images = imagej_length(text, "images");
        axes->letters[1] = 'I';
        axes->lengths[1] = images > contents->page_count ? images : contents->page_count;
    }
    if (count_planes(axes) >= contents->page_count)
        return has_pages(decoding, contents, axes, count_planes(axes), "ImageJ", layout);
    return set_aside(decoding, contents, "ImageJ", "lists fewer pages than the file has",
                     has_only_slices(axes));
}

// What tifffile's JSON says. `axes->count` is 0 if it is some other JSON.
struct shaped {
    struct axis_list axes;
    bool named, truncated;
    struct geometry geometry;
};

static void take_shape(const cJSON *json, struct shaped *shaped)
{
    const cJSON *shape = cJSON_GetObjectItemCaseSensitive(json, "shape"), *length = NULL;
    const char *letters = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "axes"));
    int rank = cJSON_IsArray(shape) ? cJSON_GetArraySize(shape) : 0;
    if (rank == 0 || rank >= MAX_AXES)
        return;
    shaped->named = letters && strlen(letters) == (size_t)rank;
    shaped->truncated = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "truncated"));
    struct axis_list axes = {0};
    cJSON_ArrayForEach(length, shape)
    {
        if (!cJSON_IsNumber(length) || !(length->valuedouble >= 1 && length->valuedouble < 0x1p32))
            return;
        int letter = shaped->named ? toupper((unsigned char)letters[axes.count]) : 'Q';
        insert_axis(&axes, axes.count, (char)letter, (uint64_t)length->valuedouble);
    }
    shaped->axes = axes;
}

static bool parse_shaped(struct arena *arena, const struct tiff_contents *contents,
                         struct shaped *shaped)
{
    const char *description = contents->description;
    if (description[0] != '{' || !strstr(description, "\"shape\""))
        return true;
    uint64_t memory = (uint64_t)strlen(description) * CJSON_BYTES_PER_BYTE;
    if (!arena_charge(arena, memory))
        return false;
    cJSON *json = cJSON_Parse(description);
    take_shape(json, shaped);
    shaped->geometry = geometry_of_tifffile(&contents->resolution, json);
    cJSON_Delete(json);
    arena_refund(arena, memory);
    return true;
}

// tifffile stores an axis of 3 or 4 as RGB unless told otherwise, so RGB alone proves nothing, and
// the array is read as it would be from an npy file.
static bool place_samples(struct decoding *decoding, const struct tiff_contents *contents,
                          struct shaped *shaped, struct tiff_layout *layout)
{
    struct axis_list *axes = &shaped->axes;
    unsigned from_end = contents->planar ? 3 : 1, place = axes->count - from_end;
    if (axes->count < 3 || axes->lengths[place] != contents->samples ||
        axes->lengths[axes->count - (contents->planar ? 1 : 2)] != contents->width)
        return false;
    bool picked = option_given(decoding->options, OPTION_CHANNEL);
    bool are_channels = shaped->named ? axes->letters[place] == 'S'
                                      : picked || (contents->displayable && !contents->planar);
    if (!shaped->named && are_channels && contents->samples > 2 && !contents->planar &&
        !choose_colour_axis(decoding, axes->count, axes->lengths, &are_channels))
        return false;
    if (are_channels)
        remove_axis(axes, place);
    layout->samples_are_pixels = !are_channels;
    layout->alpha_is_plane = !shaped->named && picked && contents->samples == 4;
    return true;
}

static bool shaped_axes(struct decoding *decoding, const struct tiff_contents *contents,
                        struct shaped *shaped, struct tiff_layout *layout)
{
    struct axis_list *axes = &shaped->axes;
    if (!contents->pages_alike ||
        (contents->samples > 1 && !place_samples(decoding, contents, shaped, layout)))
        return false;
    uint64_t samples = layout->samples_are_pixels ? contents->samples : 1;
    uint64_t page_size = shape_size(3, (uint64_t[]){contents->width, contents->height, samples});
    uint64_t size = shape_size(axes->count, axes->lengths), pages = size / page_size;
    struct tiff_contents promised = *contents;
    promised.room_for_pages *= shaped->truncated;
    if (size % page_size || !has_pages(decoding, &promised, axes, pages, "tifffile", layout))
        return false;
    if (contents->page_count > pages) { // more arrays were appended
        if (contents->page_count % pages)
            return set_aside(decoding, contents, "tifffile", "is of only one of its arrays", false);
        insert_axis(axes, 0, 'I', contents->page_count / pages);
    }
    layout->planes_per_page = contents->planar ? (unsigned)samples : 1;
    axes->plane_size = page_size / layout->planes_per_page;
    layout->shape_is_whole = true;
    return true;
}

// Takes the axis of this letter out of `axes`, and says which index of it the option picks.
static bool pick_axis(struct decoding *decoding, struct axis_list *axes, char letter,
                      enum option option, struct axis_pick *pick)
{
    const char *found = memchr(axes->letters, letter, axes->count);
    bool given = option_given(decoding->options, option);
    if (!found || (letter == 'I' && !given))
        return true;
    unsigned place = (unsigned)(found - axes->letters);
    uint64_t length = axes->lengths[place];
    bool is_channel = option == OPTION_CHANNEL;
    uint32_t index = is_channel ? decoding->options->channel : decoding->options->frame;
    if (length == 1 && letter != 'I' && (!given || index > 0))
        return true;
    const char *noun = is_channel ? "channels" : letter == 'T' ? "time points" : "pages or series";
    if (!given || index >= length)
        return failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "The TIFF has %" PRIu64 " %s. Pick one with %s=0 to %" PRIu64 "%s.",
                           length, noun, option_name(option), length - 1,
                           letter == 'T' && !given ? ", or label each with batch=true" : "");
    decoding->options_used |= OPTION_BIT(option);
    if (length > 1)
        *pick = (struct axis_pick){shape_size(axes->count - place - 1, axes->lengths + place + 1),
                                   length, index};
    axes->letters[place] = '\0';
    return true;
}

static bool refuse_axes_within(struct decoding *decoding)
{
    return failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "The TIFF's channels and times cut across its pages. "
                       "Save it with those axes first.");
}

// Makes time the first axis of `axes`, and says how it lay among the planes.
static bool bring_time_first(struct decoding *decoding, struct axis_list *axes,
                             struct axis_pick *time)
{
    unsigned place = 0;
    while (axes->letters[place] != 'T' || axes->lengths[place] == 1)
        place++;
    uint64_t length = axes->lengths[place];
    uint64_t stride = shape_size(axes->count - place - 1, axes->lengths + place + 1);
    if (shape_size(place, axes->lengths) > 1) {
        if (stride % axes->plane_size)
            return refuse_axes_within(decoding);
        *time = (struct axis_pick){.stride = stride / axes->plane_size, .length = length};
    }
    remove_axis(axes, place);
    insert_axis(axes, 0, 'T', length);
    return true;
}

static bool is_picked(struct axis_pick pick, uint64_t position)
{
    return !pick.length || position / pick.stride % pick.length == pick.index;
}

static bool choose_planes(struct decoding *decoding, const struct axis_list *axes,
                          struct axis_pick picks[2], struct axis_pick time,
                          struct tiff_layout *layout)
{
    for (size_t i = 0; i < 2; i++) {
        if (picks[i].stride % axes->plane_size == 0)
            continue;
        if (layout->within.length || axes->plane_size % (picks[i].stride * picks[i].length))
            return refuse_axes_within(decoding);
        layout->within = picks[i];
        picks[i].length = 0;
    }
    uint64_t total = count_planes(axes);
    if (total > UINT32_MAX)
        return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_PIXEL_LIMIT,
                              "The TIFF has more planes than any limit on pixels can allow.");
    layout->planes = arena_alloc(decoding->arena, total * sizeof *layout->planes);
    uint64_t planes_per_time = total / time.length;
    for (uint64_t i = 0; layout->planes && i < total; i++) {
        uint64_t within = i % planes_per_time;
        uint64_t plane = (within / time.stride * time.length + i / planes_per_time) * time.stride +
                         within % time.stride;
        if (is_picked(picks[0], plane * axes->plane_size) &&
            is_picked(picks[1], plane * axes->plane_size))
            layout->planes[layout->plane_count++] = (uint32_t)plane;
    }
    return layout->planes != NULL;
}

// tifffile's axes of length 1 stay, as in the array that was saved, unless there are too many.
static bool keep_other_axes(struct decoding *decoding, struct axis_list axes,
                            struct tiff_layout *layout)
{
    for (unsigned axis = axes.count; axis-- > 0;) {
        char letter = axes.letters[axis];
        bool needless = !layout->shape_is_whole || letter == 'C' || letter == 'T';
        if (!letter || (axes.lengths[axis] == 1 && needless))
            remove_axis(&axes, axis);
    }
    for (unsigned axis = 0; axis < axes.count && axes.count > MAX_RANK;)
        if (axes.lengths[axis] == 1)
            remove_axis(&axes, axis);
        else
            axis++;
    if (axes.count + (layout->shape_is_whole ? 0 : 2) > MAX_RANK)
        return failure_set(
            decoding->arena->failure, FAILURE_IMPOSSIBLE,
            "The TIFF has more than %d axes. Send an image, a volume or a batch of either.",
            MAX_RANK);
    layout->rank = axes.count;
    memcpy(layout->shape, axes.lengths, axes.count * sizeof *axes.lengths);
    return true;
}

static bool apply_options(struct decoding *decoding, const struct tiff_contents *contents,
                          struct axis_list axes, struct tiff_layout *layout)
{
    struct axis_pick picks[2] = {{0}};
    struct axis_pick time = {.stride = 1, .length = 1};
    bool has_times = false;
    char frames = memchr(axes.letters, 'I', axes.count) ? 'I' : 'T';
    for (unsigned axis = 0; axis < axes.count; axis++) {
        if (axes.letters[axis] == 'T' && axes.lengths[axis] > 1)
            has_times = true;
        // A lone channel of RGB leaves `channel` to pick a colour.
        if (axes.letters[axis] == 'C' && axes.lengths[axis] == 1 && contents->samples > 1)
            axes.letters[axis] = 'Q';
    }
    layout->first_is_time =
        has_times && decoding->options->batch && !option_given(decoding->options, OPTION_FRAME);
    if (!pick_axis(decoding, &axes, 'C', OPTION_CHANNEL, &picks[0]) ||
        !(layout->first_is_time
              ? bring_time_first(decoding, &axes, &time)
              : pick_axis(decoding, &axes, has_times ? 'T' : frames, OPTION_FRAME, &picks[1])))
        return false;
    layout->channel_taken = decoding->options_used & OPTION_BIT(OPTION_CHANNEL);
    return choose_planes(decoding, &axes, picks, time, layout) &&
           keep_other_axes(decoding, axes, layout);
}

static bool plan_ome(struct decoding *decoding, const struct tiff_contents *contents,
                     const struct ome_image *image, struct tiff_layout *layout)
{
    struct axis_list axes = {.plane_size = 1};
    for (unsigned axis = 0; axis < OME_AXES; axis++)
        insert_axis(&axes, axis, image->letters[axis], image->lengths[axis]);
    struct tiff_contents own = *contents;
    own.samples = image->samples;
    if (!apply_options(decoding, &own, axes, layout))
        return false;
    for (size_t i = 0; i < layout->plane_count; i++)
        layout->planes[i] = image->pages[layout->planes[i]];
    return true;
}

bool plan_tiff_layout(struct decoding *decoding, const struct tiff_contents *contents,
                      struct tiff_layout *layout)
{
    *layout = (struct tiff_layout){.planes_per_page = 1,
                                   .geometry = geometry_of_tags(&contents->resolution)};
    const char *text = contents->description;
    struct shaped shaped = {0};
    struct axis_list axes;
    struct ome_image ome;
    layout->calibration = (struct calibration){CURVE_POLYNOMIAL, {0, 1}};
    if (!parse_shaped(decoding->arena, contents, &shaped))
        return false;
    layout->stored_values = shaped.axes.count > 0;
    if (layout->stored_values) {
        layout->geometry = shaped.geometry;
        if (shaped_axes(decoding, contents, &shaped, layout))
            return apply_options(decoding, contents, shaped.axes, layout);
        layout->samples_are_pixels = false;
    } else if (strncmp(text, "ImageJ=", 7) == 0 || strncmp(text, "SCIFIO=", 7) == 0) {
        layout->by_imagej = true;
        layout->geometry = geometry_of_imagej(&contents->resolution, text);
        if (imagej_calibration(decoding->arena->failure, text, &layout->calibration) &&
            imagej_axes(decoding, contents, &axes, layout))
            return apply_options(decoding, contents, axes, layout);
    } else if (choose_ome_image(decoding, text, contents->page_count, contents->samples, &ome)) {
        if (ome.geometry.spacing[2] > 0)
            layout->geometry = ome.geometry;
        if (ome.pages)
            return plan_ome(decoding, contents, &ome, layout);
        if (ome.fault)
            set_aside(decoding, contents, "OME", ome.fault, ome.only_slices);
    }
    axes = (struct axis_list){1, "I", {contents->page_count}, 1};
    return decoding->arena->failure->kind == FAILURE_NONE &&
           apply_options(decoding, contents, axes, layout);
}

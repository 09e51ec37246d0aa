// npz: a zip of npy files that holds one plain or masked array, or a matrix from
// scipy.sparse.save_npz. libzip reads the directory.
#include <inttypes.h>
#include <isa-l/crc.h>
#include <stdio.h>
#include <string.h>
#include <zip.h>

#include "api/formats/decode/array/masked.h"
#include "api/formats/decode/array/npy.h"
#include "api/formats/decode/array/sparse.h"
#include "api/formats/decode/container/inflate.h"
#include "api/formats/decode/readers.h"

enum {
    LIBZIP_MEMORY = 128 << 10,
    LIBZIP_MEMORY_PER_ENTRY = 512,
    MAX_HEADER = 12 + 65535,
    NAME_SIZE = 96,
    LONGEST_ENDING = 42 + 65535, // with its comment
    ENTRY_SIZE = 46,             // in the directory, without its name and the rest
    ENTRY_LENGTHS_AT = 28,
    MAX_ENTRIES = 20000,
};

struct archive {
    struct decoding *decoding;
    struct bytes body;
    uint64_t at;       // where libzip reads next
    zip_error_t error; // of that reading
    zip_t *zip;
    uint64_t unpacked; // bytes so far, which max_body limits
};

struct member {
    char name[NAME_SIZE]; // as errors give it
    zip_uint64_t size;
    uint32_t checksum;
    bool deflated;
    struct bytes packed; // in the body
    struct bytes bytes;  // as much as has been read
};

static bool refuse_damaged(struct decoding *decoding, const char *name, const char *cause)
{
    return failure_caused(decoding->arena->failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "%s cannot be read: %s.", name, cause);
}

// libzip does not say where a member's data lies, but reading its first byte shows that.
static bool find_data(struct archive *archive, const zip_stat_t *stat, struct member *member)
{
    zip_file_t *file = zip_fopen_index(archive->zip, stat->index, ZIP_FL_COMPRESSED);
    if (!file)
        return refuse_damaged(archive->decoding, member->name, zip_strerror(archive->zip));
    bool found = zip_fread(file, &(uint8_t){0}, 1) == 1;
    uint64_t start = archive->at - 1;
    zip_fclose(file);
    if (!found || stat->comp_size > archive->body.size - start ||
        (!member->deflated && stat->comp_size != stat->size))
        return refuse_damaged(archive->decoding, member->name, "its size is not as listed");
    member->packed = (struct bytes){archive->body.data + start, stat->comp_size};
    return true;
}

static bool describe_member(struct archive *archive, zip_uint64_t index, struct member *member)
{
    zip_stat_t stat;
    if (zip_stat_index(archive->zip, index, ZIP_FL_ENC_RAW, &stat) != 0)
        return refuse_damaged(archive->decoding, "The npz file", zip_strerror(archive->zip));
    *member = (struct member){
        .size = stat.size, .checksum = stat.crc, .deflated = stat.comp_method == ZIP_CM_DEFLATE};
    snprintf(member->name, NAME_SIZE, "The npz file's %.60s", stat.name);
    // The memory that other methods take is not accounted for, and NumPy writes none of them.
    if (stat.comp_method != ZIP_CM_STORE && stat.comp_method != ZIP_CM_DEFLATE)
        return refuse_damaged(archive->decoding, member->name, "it is neither stored nor deflated");
    return find_data(archive, &stat, member);
}

// Reads the first `size` bytes, which the checksum vouches for if they are all.
static bool inflate_member(struct decoding *decoding, struct member *member, uint64_t size)
{
    arena_free(decoding->arena, (void *)member->bytes.data);
    uint8_t *data = arena_alloc_staged(decoding->arena, size);
    member->bytes = (struct bytes){data, size};
    if (data && size == member->size &&
        inflates_briefly(decoding->arena, member->packed.size, size) &&
        inflate_at_once(DEFLATE_BARE, member->packed, data, size))
        return true;
    struct inflater inflater;
    size_t filled = 0;
    if (!data || !inflater_start(&inflater, decoding->arena, DEFLATE_BARE, member->packed))
        return false;
    inflater_run(&inflater, data, size, &filled);
    inflater_end(&inflater);
    return filled == size ||
           refuse_damaged(decoding, member->name,
                          inflater.fault ? inflater.fault : "its size is not as listed");
}

// Stored bytes are used where they lie.
static bool read_member(struct archive *archive, struct member *member, uint64_t size)
{
    if (!member->deflated)
        member->bytes = (struct bytes){member->packed.data, size};
    else if (!inflate_member(archive->decoding, member, size))
        return false;
    return size < member->size ||
           crc32_gzip_refl(0, member->bytes.data, size) == member->checksum ||
           refuse_damaged(archive->decoding, member->name, "its CRC is wrong");
}

static bool read_header(struct archive *archive, struct member *member, struct stored_array *array)
{
    return read_member(archive, member, member->size < MAX_HEADER ? member->size : MAX_HEADER) &&
           parse_npy_header(archive->decoding->arena, member->name, member->bytes, array);
}

static bool read_whole(struct archive *archive, struct member *member)
{
    uint64_t limit = archive->decoding->limits->max_body;
    if (member->size > limit - archive->unpacked)
        return failure_caused(
            archive->decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
            "The npz file unpacks to more than the %" PRIu64 " bytes that are allowed.", limit);
    archive->unpacked += member->size;
    return (member->bytes.data && member->bytes.size == member->size) ||
           read_member(archive, member, member->size);
}

static bool read_values(struct archive *archive, struct member *member, struct stored_array *array)
{
    struct arena *arena = archive->decoding->arena;
    return read_whole(archive, member) &&
           parse_npy_header(arena, member->name, member->bytes, array) &&
           check_npy_length(arena, member->name, member->bytes, array);
}

static bool find_member(struct archive *archive, const char *name, struct member *member)
{
    char file_name[NAME_SIZE];
    snprintf(file_name, sizeof file_name, "%s.npy", name);
    zip_int64_t index = zip_name_locate(archive->zip, file_name, 0);
    if (index < 0)
        return failure_set(archive->decoding->arena->failure, FAILURE_MALFORMED,
                           "The npz file lacks %s, which scipy.sparse.save_npz writes.", file_name);
    return describe_member(archive, (zip_uint64_t)index, member);
}

static bool has_array(void *context, const char *name)
{
    char file_name[NAME_SIZE];
    snprintf(file_name, sizeof file_name, "%s.npy", name);
    return zip_name_locate(((struct archive *)context)->zip, file_name, 0) >= 0;
}

static bool load_sparse_array(void *context, const char *name, uint64_t most,
                              struct stored_array *array)
{
    struct archive *archive = context;
    struct member member = {0};
    if (!find_member(archive, name, &member) || !read_header(archive, &member, array))
        return false;
    array->data = NULL;
    if (shape_size(array->rank, array->shape) > most)
        return true;
    return read_values(archive, &member, array) &&
           make_little_endian(archive->decoding->arena, array);
}

static bool read_masked(struct archive *archive, struct input *input)
{
    struct decoding *decoding = archive->decoding;
    struct member members[2] = {0};
    struct stored_array data, mask;
    if (!find_member(archive, "data", &members[0]) || !read_header(archive, &members[0], &data) ||
        !find_member(archive, "mask", &members[1]) || !read_header(archive, &members[1], &mask) ||
        !check_array(decoding, &data) || !check_array_mask(decoding, &data, &mask))
        return false;
    if (mask.dtype != DTYPE_BOOL)
        return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                           "The npz file holds `data` and a `mask` that is not bool, so it is no "
                           "masked array. Send the one that you mean, as numpy.save writes it.");
    return read_values(archive, &members[0], &data) && read_values(archive, &members[1], &mask) &&
           array_to_input(decoding, data, input) &&
           apply_array_mask(decoding->arena, mask, &input->raster);
}

static bool read_archive(struct archive *archive, struct input *input)
{
    struct decoding *decoding = archive->decoding;
    struct member member = {0};
    zip_int64_t count = zip_get_num_entries(archive->zip, 0);
    if (count > 1 && has_array(archive, "format")) {
        char layout[8];
        struct sparse_source source = {layout, has_array, load_sparse_array, archive};
        return find_member(archive, "format", &member) && read_whole(archive, &member) &&
               parse_npy_string(decoding->arena, member.name, member.bytes, layout,
                                sizeof layout) &&
               read_sparse_matrix(decoding, &source, input);
    }
    if (count == 2 && has_array(archive, "data") && has_array(archive, "mask"))
        return read_masked(archive, input);
    const char *first = count > 0 ? zip_get_name(archive->zip, 0, ZIP_FL_ENC_RAW) : NULL;
    const char *suffix = first ? strrchr(first, '.') : NULL;
    if (!suffix || strcmp(suffix, ".npy") != 0)
        return failure_set(decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                           "The body is a zip archive but no npz file. "
                           "Send the file that is inside it, or save a spreadsheet as CSV.");
    if (count > 1)
        return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                           "The npz file holds %" PRId64 " arrays and is no scipy.sparse matrix. "
                           "Send the one that you mean, as numpy.save writes it.",
                           count);
    struct stored_array array;
    return describe_member(archive, 0, &member) && read_header(archive, &member, &array) &&
           check_array(decoding, &array) && read_values(archive, &member, &array) &&
           array_to_input(decoding, array, input);
}

// A directory's entries follow one another, which a signature among the values does not.
static uint64_t count_entries(struct bytes body)
{
    uint64_t count = 1;
    const uint8_t *at = body.data, *end = at + body.size;
    for (; (at = memmem(at, (size_t)(end - at), "PK\1\2", 4)) && end - at > ENTRY_SIZE; at++) {
        uint16_t lengths[3]; // of its name, extra fields and comment
        memcpy(lengths, at + ENTRY_LENGTHS_AT, sizeof lengths);
        ptrdiff_t size = ENTRY_SIZE + lengths[0] + lengths[1] + lengths[2];
        count += end - at >= size + 4 && memcmp(at + size, "PK\1\2", 4) == 0;
    }
    return count;
}

// libzip reads the directory once for each record near the end that could be pointing to it, and
// the time that it takes over the names can grow with the square of their number.
static bool check_directory(struct decoding *decoding, struct bytes body, uint64_t entries)
{
    const uint8_t *end = body.data + body.size;
    const uint8_t *at = body.size > LONGEST_ENDING ? end - LONGEST_ENDING : body.data;
    uint64_t endings = 0;
    for (; (at = memmem(at, (size_t)(end - at), "PK\5\6", 4)); at++)
        endings++;
    return endings * entries <= MAX_ENTRIES ||
           failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                       "The zip archive's directories list over %d files. Send one array, or one "
                       "scipy.sparse matrix.",
                       MAX_ENTRIES);
}

// The body as libzip's source. One of its own could not be stopped.
static zip_int64_t serve_body(void *context, void *data, zip_uint64_t size,
                              zip_source_cmd_t command)
{
    struct archive *archive = context;
    zip_int64_t place = 0;
    switch (command) {
    case ZIP_SOURCE_READ:
        if (!arena_check_wanted(archive->decoding->arena))
            return -1;
        size = size < archive->body.size - archive->at ? size : archive->body.size - archive->at;
        memcpy(data, archive->body.data + archive->at, size);
        archive->at += size;
        return (zip_int64_t)size;
    case ZIP_SOURCE_SEEK:
        place = zip_source_seek_compute_offset(archive->at, archive->body.size, data, size,
                                               &archive->error);
        archive->at = place < 0 ? archive->at : (uint64_t)place;
        return place < 0 ? -1 : 0;
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->at;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = archive->body.size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->error, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

bool read_npz(struct decoding *decoding, struct bytes body, struct input *input)
{
    // libzip takes no allocator. It keeps a record of each entry.
    uint64_t entries = count_entries(body);
    uint64_t memory = LIBZIP_MEMORY + entries * LIBZIP_MEMORY_PER_ENTRY;
    if (!check_directory(decoding, body, entries) || !arena_charge(decoding->arena, memory))
        return false;
    zip_error_t error;
    zip_error_init(&error);
    struct archive archive = {.decoding = decoding, .body = body};
    zip_source_t *source = zip_source_function_create(serve_body, &archive, &error);
    archive.zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    bool read = archive.zip ? read_archive(&archive, input)
                            : refuse_damaged(decoding, "The npz file", zip_error_strerror(&error));
    if (archive.zip)
        zip_discard(archive.zip);
    else
        zip_source_free(source);
    zip_error_fini(&error);
    arena_refund(decoding->arena, memory);
    return read;
}

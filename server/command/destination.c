#include "server/command/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/core/common/words.h"
#include "api/core/options/option_table.h"
#include "server/command/files.h"

#define refuse(failure, ...) failure_set(failure, FAILURE_BAD_OPTION, __VA_ARGS__)

// Any other form's extension is its name.
static const char *const usual_extensions[][2] = {{"tiff", "tif"}, {"nifti", "nii"}};

static const char *extension_of_form(enum output form)
{
    const char *word = option_word(OPTION_OUTPUT, form);
    for (size_t i = 0; i < sizeof usual_extensions / sizeof *usual_extensions; i++)
        if (strcmp(word, usual_extensions[i][0]) == 0)
            return usual_extensions[i][1];
    return word;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return !*base_name(path) || (!stat(path, &status) && S_ISDIR(status.st_mode));
}

bool destination_form(const char *path, enum output *form, struct failure *failure)
{
    if (is_folder(path))
        return refuse(failure, "-o names a folder, so give the form too, as in --output tiff.");
    const char *name = base_name(path);
    size_t size = strlen(name) - (output_is_gzipped(name) ? strlen(".gz") : 0),
           stem = stem_size(name, size);
    char extension[16];
    snprintf(extension, sizeof extension, "%.*s", stem < size ? (int)(size - stem - 1) : 0,
             name + stem + (stem < size));
    struct word_list known = {0};
    for (*form = 0; *form < OUTPUT_COUNT; ++*form) {
        if (!strcasecmp(extension, extension_of_form(*form)) ||
            !strcasecmp(extension, option_word(OPTION_OUTPUT, *form)))
            return true;
        word_list_add(&known, extension_of_form(*form));
    }
    return refuse(failure,
                  "The extension of %.200s names no form. Use one of %s; or give --output.", path,
                  known.text);
}

static const char *pattern_for_folder(const struct file_command *command, struct arena *arena)
{
    size_t size = strlen(command->destination) + 32;
    char *pattern = arena_alloc(arena, size);
    if (pattern)
        snprintf(pattern, size, "%s/" NAME_HOLE ".%s", command->destination,
                 extension_of_form(command->form));
    return pattern;
}

// A pipe or a device is opened by its name, since /dev/stdout may resolve to none.
static const char *output_path(const char *path, struct arena *arena)
{
    struct stat status;
    return !path || (!stat(path, &status) && !S_ISREG(status.st_mode)) ? path
                                                                       : path_resolved(path, arena);
}

// A file whatever its name, so that links and other spellings of a path are seen through.
struct identity {
    dev_t device;
    ino_t inode;
};

static bool identify(const char *path, int standard_stream, struct identity *identity)
{
    struct stat status;
    if (is_standard_stream(path) ? fstat(standard_stream, &status) : stat(path, &status))
        return false;
    *identity = (struct identity){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode);
}

static int compare_identities(const void *a, const void *b)
{
    const struct identity *left = a, *right = b;
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    return (left->inode > right->inode) - (left->inode < right->inode);
}

static bool check_inputs_are_spared(const struct file_command *command, const char *const *outputs,
                                    size_t output_count, struct arena *arena)
{
    struct identity *inputs =
        arena_zeroed(arena, command->file_count * (1 + PART_COUNT), sizeof *inputs);
    if (!inputs)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < command->file_count; i++) {
        count += identify(command->files[i], STDIN_FILENO, &inputs[count]);
        for (enum part part = 0; part < PART_COUNT; part++) {
            const char *path = command->beside[part];
            if (path && !(path = path_from_pattern(path, command->files[i], arena)))
                return false;
            count += path && identify(path, STDIN_FILENO, &inputs[count]);
        }
    }
    qsort(inputs, count, sizeof *inputs, compare_identities);
    for (size_t i = 0; i < output_count; i++) {
        struct identity output;
        if (identify(outputs[i] ? outputs[i] : "-", STDOUT_FILENO, &output) &&
            bsearch(&output, inputs, count, sizeof *inputs, compare_identities))
            return refuse(arena->failure,
                          "The output %.400s is also an input. Give -o another name.",
                          outputs[i] ? outputs[i] : "-");
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_paths_differ(const char *const *paths, size_t count, struct arena *arena)
{
    const char **sorted = arena_alloc(arena, count * sizeof *sorted);
    if (!sorted)
        return false;
    qsort(memcpy(sorted, paths, count * sizeof *sorted), count, sizeof *sorted, compare_paths);
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1], sorted[i]) == 0)
            return refuse(arena->failure,
                          "Two of the files would both be written to %.400s. Run them apart.",
                          sorted[i]);
    return true;
}

static bool check_shared_destination(const struct file_command *command, struct arena *arena)
{
    bool is_text = command->form == OUTPUT_JSON || command->form == OUTPUT_CSV;
    const char *form = option_word(OPTION_OUTPUT, command->form);
    if (!is_text && command->file_count > 1)
        return refuse(arena->failure,
                      "One %s holds the answer for one file. Give -o a folder, or a pattern such "
                      "as 'out/%s.%s'.",
                      form, NAME_HOLE, extension_of_form(command->form));
    if (!is_text && !command->destination && isatty(STDOUT_FILENO))
        return refuse(arena->failure, "A terminal cannot show %s. Give -o FILE, or a pipe.", form);
    return true;
}

bool destination_plan(const struct file_command *command, struct arena *arena,
                      struct destination *destination)
{
    const char *pattern = command->destination;
    if (pattern && !strstr(pattern, NAME_HOLE) && is_folder(pattern) &&
        !(pattern = pattern_for_folder(command, arena)))
        return false;
    bool is_shared = !pattern || !strstr(pattern, NAME_HOLE);
    size_t count = is_shared ? 1 : command->file_count;
    const char **paths = arena_zeroed(arena, count, sizeof *paths);
    *destination = (struct destination){is_shared, paths, output_is_gzipped(pattern)};
    for (size_t i = 0; paths && pattern && i < count; i++)
        if (!(paths[i] = output_path(path_from_pattern(pattern, command->files[i], arena), arena)))
            return false;
    return paths &&
           (is_shared ? check_shared_destination(command, arena)
                      : check_paths_differ(paths, count, arena)) &&
           check_inputs_are_spared(command, paths, count, arena);
}

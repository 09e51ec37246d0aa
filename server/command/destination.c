#include "server/command/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/core/common/words.h"
#include "api/core/options/option_table.h"
#include "server/command/files.h"

#define refuse(failure, ...) failure_set(failure, FAILURE_BAD_OPTION, __VA_ARGS__)

static const char NAME_HOLE[] = "{name}";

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

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The size of the first `size` bytes of a name without their extension.
static size_t stem_size(const char *name, size_t size)
{
    const char *dot = memrchr(name, '.', size);
    return dot && dot != name ? (size_t)(dot - name) : size;
}

// The size of a name without .gz or .zst.
static size_t unpacked_size(const char *name)
{
    size_t size = strlen(name), stem = stem_size(name, size);
    return !strcasecmp(name + stem, ".gz") || !strcasecmp(name + stem, ".zst") ? stem : size;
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

static const char *path_for(const struct file_command *command, const char *file,
                            struct arena *arena)
{
    const char *pattern = command->destination, *hole = strstr(pattern, NAME_HOLE);
    const char *name = is_standard_stream(file) ? "stdin" : base_name(file);
    int stem = (int)stem_size(name, unpacked_size(name));
    size_t size = strlen(pattern) + strlen(name) + 16;
    char *path = arena_alloc(arena, size);
    if (path && hole)
        snprintf(path, size, "%.*s%.*s%s", (int)(hole - pattern), pattern, stem, name,
                 hole + strlen(NAME_HOLE));
    else if (path)
        snprintf(path, size, "%s%s%.*s.%s", pattern, *base_name(pattern) ? "/" : "", stem, name,
                 extension_of_form(command->form));
    return path;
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
    struct identity *inputs = arena_zeroed(arena, command->file_count + PART_COUNT, sizeof *inputs);
    if (!inputs)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < command->file_count; i++)
        count += identify(command->files[i], STDIN_FILENO, &inputs[count]);
    for (enum part part = 0; part < PART_COUNT; part++)
        count +=
            command->beside[part] && identify(command->beside[part], STDIN_FILENO, &inputs[count]);
    qsort(inputs, count, sizeof *inputs, compare_identities);
    for (size_t i = 0; i < output_count; i++) {
        struct identity output;
        if (identify(outputs[i], STDOUT_FILENO, &output) &&
            bsearch(&output, inputs, count, sizeof *inputs, compare_identities))
            return refuse(arena->failure,
                          "The output %.400s is also an input. Give -o another name.", outputs[i]);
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
    const char *path = command->destination ? command->destination : "-";
    const char *form = option_word(OPTION_OUTPUT, command->form);
    if (!is_text && command->file_count > 1)
        return refuse(arena->failure,
                      "One %s holds the answer for one file. Give -o a folder, or a pattern such "
                      "as 'out/%s.%s'.",
                      form, NAME_HOLE, extension_of_form(command->form));
    if (!is_text && !command->destination && isatty(STDOUT_FILENO))
        return refuse(arena->failure, "A terminal cannot show %s. Give -o FILE, or a pipe.", form);
    return check_inputs_are_spared(command, &path, 1, arena);
}

bool destination_plan(const struct file_command *command, struct arena *arena, const char ***paths)
{
    const char *pattern = command->destination;
    size_t count = command->file_count;
    *paths = NULL;
    if (!pattern || (!strstr(pattern, NAME_HOLE) && !is_folder(pattern)))
        return check_shared_destination(command, arena);
    if (!(*paths = arena_alloc(arena, count * sizeof **paths)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!((*paths)[i] = path_for(command, command->files[i], arena)))
            return false;
    return check_paths_differ(*paths, count, arena) &&
           check_inputs_are_spared(command, *paths, count, arena);
}

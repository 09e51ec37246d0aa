#include "server/command/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/command/paths.h"

enum { FIRST_PIPE_BUFFER = 64 << 10 };

static bool cannot_read(struct arena *arena)
{
    return failure_set(arena->failure, FAILURE_MALFORMED, "It cannot be read: %m.");
}

static bool refuse_folder(int fd, struct failure *failure)
{
    bool is_zarr = !faccessat(fd, ".zarray", F_OK, 0) || !faccessat(fd, ".zgroup", F_OK, 0) ||
                   !faccessat(fd, "zarr.json", F_OK, 0);
    return failure_set(failure, FAILURE_UNKNOWN_FORMAT, "%s",
                       is_zarr ? "It is a Zarr folder, which is not supported. Open it with "
                                 "dask.array.from_zarr for skerry.dask.label, or save it as TIFF."
                               : "It is a folder. Name the files in it, as with FOLDER/*.tif.");
}

static bool read_to_end(int fd, uint64_t max_size, struct arena *arena, struct bytes *file)
{
    struct stat status;
    if (fstat(fd, &status))
        return cannot_read(arena);
    if (S_ISDIR(status.st_mode))
        return refuse_folder(fd, arena->failure);
    uint64_t known = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    size_t size = 0, capacity = 0;
    uint8_t *data = NULL;
    while (known <= max_size && size <= max_size) {
        if (size == capacity) { // one byte more than is known, to see the end
            capacity = size ? size + size / 2 + 1 : known ? known + 1 : FIRST_PIPE_BUFFER;
            data = size || !known ? arena_resize(arena, data, capacity)
                                  : arena_alloc_staged(arena, capacity);
            if (!data)
                return false;
        }
        ssize_t got = read(fd, data + size, capacity - size);
        if (got <= 0) {
            *file = (struct bytes){data, size};
            return got == 0 || cannot_read(arena);
        }
        size += (size_t)got;
    }
    return failure_caused(arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
                          "It has more than the %" PRIu64 " bytes that are allowed.", max_size);
}

bool file_read(const char *path, uint64_t max_size, struct arena *arena, struct bytes *file)
{
    if (is_standard_stream(path))
        return read_to_end(STDIN_FILENO, max_size, arena, file);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot_read(arena);
    bool done = read_to_end(fd, max_size, arena, file);
    close(fd);
    return done;
}

static bool cannot_write(const struct output_file *output, struct failure *failure)
{
    return failure_set(failure, FAILURE_IMPOSSIBLE, "%.400s cannot be written: %m.",
                       output->path ? output->path : "Standard output");
}

// A folder that cannot be made shows when the file in it is opened.
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

// What replaces a file is as private as that was, from its first byte.
static int open_temporary(struct output_file *output, const struct stat *replaced)
{
    static _Atomic unsigned serial;
    if (replaced && access(output->path, W_OK))
        return -1;
    if (asprintf(&output->temporary, "%.*s.skerry-%ld-%u",
                 (int)(base_name(output->path) - output->path), output->path, (long)getpid(),
                 serial++) < 0) {
        output->temporary = NULL;
        return -1;
    }
    make_folders(output->temporary);
    int fd =
        open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaced ? 0600 : 0666);
    if (fd >= 0 && replaced) {
        bool keeps_group = !fchown(fd, replaced->st_uid, replaced->st_gid) ||
                           !fchown(fd, (uid_t)-1, replaced->st_gid);
        fchmod(fd, replaced->st_mode & (keeps_group ? 0777 : 0707));
    }
    return fd;
}

bool output_is_gzipped(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, ".gz") == 0;
}

static bool write_all(void *context, const void *bytes, size_t size)
{
    const struct output_file *output = context;
    for (size_t done = 0; done < size;) {
        ssize_t put = write(output->fd, (const char *)bytes + done, size - done);
        if (put < 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

bool output_open(struct output_file *output, const char *path, bool gzipped,
                 struct failure *failure)
{
    *output = (struct output_file){.path = path, .fd = STDOUT_FILENO};
    struct stat status;
    bool exists = path && !stat(path, &status);
    if (exists && !S_ISREG(status.st_mode))
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
    else if (path)
        output->fd = open_temporary(output, exists ? &status : NULL);
    if (output->fd < 0) {
        cannot_write(output, failure);
        free(output->temporary);
        return false;
    }
    output->gzip = (struct gzip_stream){write_all, output, .slots = gzip_slots(UINT64_MAX)};
    if (gzipped && !(output->gzip.memory = malloc(gzip_memory(output->gzip.slots))))
        return output_close(output, cannot_write(output, failure), failure);
    return true;
}

bool output_write(struct output_file *output, struct body_part part, struct failure *failure)
{
    return (output->gzip.memory ? gzip_write(&output->gzip, part.data, part.size)
                                : write_all(output, part.data, part.size)) ||
           cannot_write(output, failure);
}

bool output_close(struct output_file *output, bool whole, struct failure *failure)
{
    if (whole && output->gzip.memory && !gzip_finish(&output->gzip))
        whole = cannot_write(output, failure);
    free(output->gzip.memory);
    bool closed = !output->path || !close(output->fd);
    if (whole && !closed)
        whole = cannot_write(output, failure);
    if (whole && output->temporary && rename(output->temporary, output->path))
        whole = cannot_write(output, failure);
    if (!whole && output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    return whole;
}

// Preloaded, this makes the daemon look for GPUs and their drivers' files under PRETEND_ROOT.
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    const char *root = getenv("PRETEND_ROOT");
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", root ? root : "", pattern);
    return ((__typeof__(&glob))dlsym(RTLD_NEXT, "glob"))(moved, flags, on_error, found);
}

#include "pipelines/values/control_group.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A limit is the first number in a file. A quota of time is divided by its period.
struct limit_files {
    const char *controller; // in version 1, and the name of its mount
    const char *version_1, *version_1_period, *version_2;
};

// A missing file, "max" and -1 all give 0.
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    char path[2 * PATH_MAX], text[64] = "", *rest = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file && (!fgets(text, sizeof text, file) || *text == '-'))
        *text = '\0';
    if (file)
        fclose(file);
    numbers[0] = strtoull(rest, &rest, 10);
    numbers[1] = strtoull(rest, NULL, 10);
}

static uint64_t limit_in(const char *folder, const struct limit_files *files, bool version_1)
{
    uint64_t numbers[2], period[2];
    read_numbers(folder, version_1 ? files->version_1 : files->version_2, numbers);
    if (version_1 && files->version_1_period) {
        read_numbers(folder, files->version_1_period, period);
        numbers[1] = period[0];
    }
    if (!numbers[0] || !numbers[1])
        return numbers[0];
    return numbers[0] > numbers[1] ? numbers[0] / numbers[1] : 1;
}

static uint64_t tighter(uint64_t a, uint64_t b)
{
    return !a || (b && b < a) ? b : a;
}

// Every ancestor's limit binds too. In a container, only the top of the path may be mounted.
static uint64_t limit_along(char *group, const struct limit_files *files, bool version_1)
{
    uint64_t limit = 0;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX + 64];
        *end = '\0';
        snprintf(folder, sizeof folder, "/sys/fs/cgroup%s%s%s", version_1 ? "/" : "",
                 version_1 ? files->controller : "", group);
        limit = tighter(limit, limit_in(folder, files, version_1));
    }
    return limit;
}

// Each line is ID:CONTROLLERS:GROUP, where version 2 names no controller.
static uint64_t tightest_limit(const struct limit_files *files)
{
    uint64_t limit = 0;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        for (const char *name; group && (name = strsep(&controllers, ","));)
            if (!*name || strcmp(name, files->controller) == 0)
                limit = tighter(limit, limit_along(group, files, *name));
    }
    if (groups)
        fclose(groups);
    return limit;
}

uint64_t control_group_memory(void)
{
    return tightest_limit(
        &(struct limit_files){"memory", "memory.limit_in_bytes", NULL, "memory.max"});
}

uint64_t control_group_cores(void)
{
    return tightest_limit(
        &(struct limit_files){"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", "cpu.max"});
}

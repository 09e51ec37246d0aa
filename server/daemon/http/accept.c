#include "server/daemon/http/accept.h"

#include <stdlib.h>
#include <string.h>

// How much a header wants something.
struct preference {
    double quality;
    bool named;   // rather than covered by a wildcard
    size_t place; // in the header
};

static const double UNMENTIONED = -1;

// The q parameter among the `size` bytes of one entry.
static double quality_of(const char *entry, size_t size)
{
    const char *end = entry + size;
    while ((entry = memchr(entry, ';', (size_t)(end - entry)))) {
        entry += 1 + strspn(entry + 1, " \t");
        if (strncasecmp(entry, "q=", 2) == 0)
            return strtod(entry + 2, NULL);
    }
    return 1;
}

// Finds the entry that is the first `size` bytes of `name`, followed by `suffix`.
static struct preference find_entry(const char *header, const char *name, size_t size,
                                    const char *suffix)
{
    for (size_t place = 0; *(header += strspn(header, ", \t")); place++) {
        size_t entry_size = strcspn(header, ",");
        if (strcspn(header, ",; \t") == size + strlen(suffix) &&
            strncasecmp(header, name, size) == 0 &&
            strncmp(header + size, suffix, strlen(suffix)) == 0)
            return (struct preference){quality_of(header, entry_size), size && !*suffix, place};
        header += entry_size;
    }
    return (struct preference){.quality = UNMENTIONED};
}

// "*/*" stands for JSON alone: curl sends it, and a refusal should not turn into a picture.
static struct preference preference_for(const char *accept, enum output output)
{
    const char *type = output_forms[output].media_type;
    struct preference found = find_entry(accept, type, strcspn(type, ";"), "");
    if (found.quality == UNMENTIONED)
        found = find_entry(accept, type, strcspn(type, "/"), "/*");
    if (found.quality == UNMENTIONED && output == OUTPUT_JSON)
        found = find_entry(accept, "", 0, "*/*");
    return found;
}

static bool is_better(struct preference a, struct preference b)
{
    if (a.quality != b.quality)
        return a.quality > b.quality;
    return a.named != b.named ? a.named : a.place < b.place;
}

size_t accepted_outputs(const char *accept, enum output outputs[OUTPUT_COUNT])
{
    struct preference preferences[OUTPUT_COUNT];
    size_t count = 0;
    outputs[0] = OUTPUT_JSON;
    for (enum output output = 0; accept && output < OUTPUT_COUNT; output++) {
        preferences[output] = preference_for(accept, output);
        if (!(preferences[output].quality > 0))
            continue;
        size_t place = count++;
        for (; place && is_better(preferences[output], preferences[outputs[place - 1]]); place--)
            outputs[place] = outputs[place - 1];
        outputs[place] = output;
    }
    return count ? count : 1;
}

static double coding_quality(const char *header, const char *name)
{
    double quality = find_entry(header, name, strlen(name), "").quality;
    return quality == UNMENTIONED ? find_entry(header, "", 0, "*").quality : quality;
}

enum coding accepted_coding(const char *accept_encoding)
{
    if (!accept_encoding)
        return CODING_NONE;
    double zstd = coding_quality(accept_encoding, "zstd");
    double gzip = coding_quality(accept_encoding, "gzip");
    double best = zstd >= gzip ? zstd : gzip;
    if (!(best > 0) || coding_quality(accept_encoding, "identity") > best)
        return CODING_NONE;
    return zstd >= gzip ? CODING_ZSTD : CODING_GZIP;
}

bool merely_offers_gzip(const char *accept_encoding)
{
    double identity = coding_quality(accept_encoding, "identity");
    return accepted_coding(accept_encoding) == CODING_GZIP &&
           (identity == UNMENTIONED || identity >= coding_quality(accept_encoding, "gzip"));
}

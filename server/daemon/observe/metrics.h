// Counters and histograms, and their Prometheus text. Thread-safe.
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "api/exchange/exchange.h"

// How a request ended. Its strings come from tables, so a caller cannot invent a series.
struct request_outcome {
    const char *route, *method;
    const char *algorithm; // NULL unless one ran and its answer was delivered
    unsigned status;
    uint64_t bytes_in, bytes_out;
    const struct stage_times *timing; // NULL unless it was a job whose answer was delivered
    double send_ms, total_ms;
};

enum { STAGE_COUNT = 9, BUCKET_COUNT = 19, MAX_SERIES = 256, MAX_ROUTES = 32 };

struct tally {
    size_t count;
    struct series {
        char labels[80];
        uint64_t value;
    } series[MAX_SERIES];
};

struct histogram {
    uint64_t buckets[BUCKET_COUNT + 1]; // not cumulative; the last has no bound
    double sum;
};

// Start it as {.lock = PTHREAD_MUTEX_INITIALIZER}.
struct metrics {
    pthread_mutex_t lock;
    struct tally requests, jobs;
    uint64_t bytes_in, bytes_out;
    struct histogram stages[STAGE_COUNT];
    struct tally routes; // which names those below
    struct histogram latencies[MAX_ROUTES];
};

void metrics_record(struct metrics *metrics, const struct request_outcome *outcome);
void metrics_print(FILE *out, struct metrics *metrics);

struct gauge {
    const char *name;
    uint64_t value;
    const char *help;
};

void metrics_print_gauges(FILE *out, const struct gauge *gauges, size_t count);
void metrics_print_identity(FILE *out, const struct gpu_info *info);

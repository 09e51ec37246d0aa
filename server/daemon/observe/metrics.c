#include "server/daemon/observe/metrics.h"

#include <inttypes.h>
#include <string.h>

#include "server/daemon/observe/log_writer.h"

static const char *const stage_names[STAGE_COUNT] = {
    "receive", "decode", "queue", "upload", "compute", "download", "encode", "send", "total"};

static const double bucket_bounds[BUCKET_COUNT] = {
    0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
    0.1,     0.25,   0.5,     1,      2.5,   5,      10,    30,   60};

// Returns the index of the series.
static size_t count(struct tally *tally, const char *labels)
{
    size_t at = 0;
    while (at < tally->count && strcmp(tally->series[at].labels, labels))
        at++;
    if (at == MAX_SERIES)
        return at;
    struct series *series = &tally->series[at];
    if (at == tally->count) {
        snprintf(series->labels, sizeof series->labels, "%s", labels);
        tally->count++;
    }
    series->value++;
    return at;
}

static void observe(struct histogram *histogram, double milliseconds)
{
    double seconds = milliseconds / 1e3;
    size_t bucket = 0;
    while (bucket < BUCKET_COUNT && seconds > bucket_bounds[bucket])
        bucket++;
    histogram->buckets[bucket]++;
    histogram->sum += seconds;
}

static void observe_stages(struct metrics *metrics, const struct request_outcome *outcome)
{
    const struct stage_times *timing = outcome->timing;
    const double stage_ms[STAGE_COUNT] = {timing->receive, timing->decode,   timing->queue,
                                          timing->upload,  timing->compute,  timing->download,
                                          timing->encode,  outcome->send_ms, outcome->total_ms};
    for (size_t stage = 0; stage < STAGE_COUNT; stage++)
        observe(&metrics->stages[stage], stage_ms[stage]);
}

void metrics_record(struct metrics *metrics, const struct request_outcome *outcome)
{
    char labels[sizeof metrics->requests.series->labels];
    snprintf(labels, sizeof labels, "route=\"%s\",method=\"%s\",status=\"%u\"", outcome->route,
             outcome->method, outcome->status);
    pthread_mutex_lock(&metrics->lock);
    count(&metrics->requests, labels);
    snprintf(labels, sizeof labels, "route=\"%s\",method=\"%s\"", outcome->route, outcome->method);
    size_t route = count(&metrics->routes, labels);
    if (route < MAX_ROUTES)
        observe(&metrics->latencies[route], outcome->total_ms);
    if (outcome->algorithm) {
        snprintf(labels, sizeof labels, "algorithm=\"%s\"", outcome->algorithm);
        count(&metrics->jobs, labels);
    }
    if (outcome->timing)
        observe_stages(metrics, outcome);
    metrics->bytes_in += outcome->bytes_in;
    metrics->bytes_out += outcome->bytes_out;
    pthread_mutex_unlock(&metrics->lock);
}

static void declare(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_value(FILE *out, const char *name, const char *type, uint64_t value,
                        const char *help)
{
    declare(out, name, type, help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

static void print_tally(FILE *out, const char *name, const struct tally *tally, const char *help)
{
    declare(out, name, "counter", help);
    for (size_t i = 0; i < tally->count; i++)
        fprintf(out, "%s{%s} %" PRIu64 "\n", name, tally->series[i].labels, tally->series[i].value);
}

static void print_histogram(FILE *out, const char *name, const char *labels,
                            const struct histogram *histogram)
{
    uint64_t total = 0;
    for (size_t bucket = 0; bucket <= BUCKET_COUNT; bucket++) {
        char bound[16] = "+Inf";
        if (bucket < BUCKET_COUNT)
            snprintf(bound, sizeof bound, "%g", bucket_bounds[bucket]);
        total += histogram->buckets[bucket];
        fprintf(out, "%s_bucket{%s,le=\"%s\"} %" PRIu64 "\n", name, labels, bound, total);
    }
    fprintf(out, "%s_sum{%s} %.9g\n", name, labels, histogram->sum);
    fprintf(out, "%s_count{%s} %" PRIu64 "\n", name, labels, total);
}

static void print_times(FILE *out, const struct metrics *metrics)
{
    const char *name = "skerry_stage_seconds";
    declare(out, name, "histogram", "Time that answered jobs spent in each stage.");
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        char label[32];
        snprintf(label, sizeof label, "stage=\"%s\"", stage_names[stage]);
        print_histogram(out, name, label, &metrics->stages[stage]);
    }
    name = "skerry_request_seconds";
    declare(out, name, "histogram", "Time from a request's headers to its end, by route.");
    for (size_t route = 0; route < metrics->routes.count && route < MAX_ROUTES; route++)
        print_histogram(out, name, metrics->routes.series[route].labels,
                        &metrics->latencies[route]);
}

void metrics_print(FILE *out, struct metrics *metrics)
{
    pthread_mutex_lock(&metrics->lock);
    print_tally(out, "skerry_requests_total", &metrics->requests,
                "Requests that ended. Status 499: the client left. 408: it was too slow.");
    print_tally(out, "skerry_jobs_total", &metrics->jobs, "Answers delivered, by algorithm.");
    print_value(out, "skerry_received_bytes_total", "counter", metrics->bytes_in,
                "Bytes of request bodies.");
    print_value(out, "skerry_sent_bytes_total", "counter", metrics->bytes_out,
                "Bytes of reply bodies.");
    print_value(out, "skerry_log_lines_dropped_total", "counter", log_writer_dropped(),
                "Lines of the log that stderr did not take.");
    print_times(out, metrics);
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_print_gauges(FILE *out, const struct gauge *gauges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        print_value(out, gauges[i].name, "gauge", gauges[i].value, gauges[i].help);
}

static void print_label(FILE *out, const char *name, const char *value)
{
    fprintf(out, ",%s=\"", name);
    for (; *value; value++)
        fputc(*value < ' ' || *value > '~' || strchr("\"\\", *value) ? ' ' : *value, out);
    fputc('"', out);
}

void metrics_print_identity(FILE *out, const struct gpu_info *info)
{
    declare(out, "skerry_info", "gauge", "The program and its device.");
    fputs("skerry_info{version=\"" SKERRY_VERSION "\"", out);
    print_label(out, "device", info->name);
    print_label(out, "kind", info->kind);
    print_label(out, "driver", info->driver);
    fputs("} 1\n", out);
}

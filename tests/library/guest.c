// A program that uses the installed library in the ways that could upset it. `guest NAME` runs one
// of them, prints nothing unless a check fails, and exits with 0.
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/library/arrow.h"
#include "api/skerry.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static _Thread_local struct skerry_error error;

static void check(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s. The last error: %s\n", line, condition, error.detail);
    _exit(1);
}

static skerry_engine *open_engine(void)
{
    skerry_engine *engine = skerry_open((const char *[]){"max_memory", "0.25G", NULL}, &error);
    CHECK(engine != NULL);
    return engine;
}

// Labels stripes of 0.25 and 0.75 that are a pixel wide, above 0.5. NULL on failure.
static DLManagedTensor *label_stripes(skerry_engine *engine, int64_t stripes)
{
    enum { ROWS = 600 };
    int64_t width = 2 * stripes;
    float *row = malloc((size_t)width * sizeof *row);
    for (int64_t x = 0; x < width; x++)
        row[x] = x % 2 ? 0.75F : 0.25F;
    skerry_call *call = skerry_begin(engine, "label");
    skerry_give_array(call, NULL,
                      &(DLTensor){row,
                                  {kDLCPU, 0},
                                  2,
                                  {kDLFloat, 32, 1},
                                  (int64_t[]){ROWS, width},
                                  .strides = (int64_t[]){0, 1}});
    skerry_set(call, "threshold", "0.5");
    DLManagedTensor *labels = skerry_run(call, &error) ? skerry_array(call, "labels") : NULL;
    skerry_end(call);
    free(row);
    return labels;
}

static void check_stripes(DLManagedTensor *labels)
{
    CHECK(labels != NULL);
    const int64_t *shape = labels->dl_tensor.shape;
    for (int64_t i = 0; i < shape[0] * shape[1]; i++)
        CHECK(((const int32_t *)labels->dl_tensor.data)[i] == (i % 2 ? i % shape[1] / 2 + 1 : 0));
    labels->deleter(labels);
}

static void in_a_german_locale(void)
{
    char half[8];
    CHECK(setlocale(LC_ALL, "de_DE") != NULL);
    skerry_engine *engine = open_engine();
    check_stripes(label_stripes(engine, 3));

    static const char table[] = "source,target,weight\n1,2,0.25\n2,3,7.5e-1\n";
    skerry_call *call = skerry_begin(engine, "label");
    skerry_give_file(call, NULL, table, strlen(table));
    skerry_set(call, "min_weight", "0.5,0.125");
    skerry_set(call, "output", "csv");
    size_t size = 0;
    CHECK(skerry_run(call, &error));
    CHECK(!strcmp(skerry_file(call, &size), "vertex,label_0.5,label_0.125\n1,0,0\n2,1,0\n3,1,0\n"));
    skerry_end(call);
    skerry_close(engine);
    snprintf(half, sizeof half, "%g", 0.5);
    CHECK(!strcmp(half, "0,5"));
}

static void *label_often(void *engine)
{
    for (int64_t round = 0; round < 6; round++)
        check_stripes(label_stripes(engine, 100 + 77 * round));
    return NULL;
}

static bool run_on_graph(skerry_engine *engine, const char *operation, const char *edges)
{
    skerry_call *call = skerry_begin(engine, operation);
    skerry_set(call, "graph", "kept");
    if (edges)
        skerry_give_file(call, NULL, edges, strlen(edges));
    bool done = skerry_run(call, &error);
    skerry_end(call);
    return done;
}

static void with_threads_and_two_engines(void)
{
    enum { THREADS = 6 };
    skerry_engine *engines[] = {open_engine(), open_engine()};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, label_often, engines[i % 2]));
    CHECK(run_on_graph(engines[0], "put_graph", "1 2\n2 3\n"));
    CHECK(!run_on_graph(engines[1], "label", NULL) && !strcmp(error.code, "no_such_graph"));
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    skerry_close(engines[1]);
    CHECK(run_on_graph(engines[0], "label", NULL));
    skerry_close(engines[0]);
}

static void with_its_own_signals(void)
{
    struct sigaction before[SIGSYS + 1], after;
    for (int signal = 1; signal <= SIGSYS; signal++)
        sigaction(signal, NULL, &before[signal]);
    skerry_engine *engine = open_engine();
    check_stripes(label_stripes(engine, 1000));
    for (int signal = 1; signal <= SIGSYS; signal++)
        CHECK(!sigaction(signal, NULL, &after) && after.sa_handler == before[signal].sa_handler);
    skerry_close(engine);
}

static void wait_for_success(pid_t child)
{
    int status = 1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void across_forks(void)
{
    pid_t child = fork();
    if (!child) { // before any engine was opened, it simply works
        check_stripes(label_stripes(open_engine(), 5));
        _exit(0);
    }
    wait_for_success(child);
    skerry_engine *engine = open_engine();
    DLManagedTensor *earlier = label_stripes(engine, 1000);
    if (!(child = fork())) {
        CHECK(!label_stripes(engine, 5) && strstr(error.detail, "forked"));
        CHECK(!skerry_open(NULL, &error) && !strcmp(error.code, "device_lost"));
        skerry_trim(engine);
        skerry_close(engine);
        check_stripes(earlier);
        exit(0);
    }
    wait_for_success(child);
    check_stripes(label_stripes(engine, 7));
    skerry_close(engine);
    check_stripes(earlier);
}

static void keep_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static void keep_array(struct ArrowArray *array)
{
    array->release = NULL;
}

// The rows are b-c, d-null and c-aa, after one that the offset skips.
static void with_arrow_tables(void)
{
    struct ArrowSchema words = {"u", .release = keep_schema};
    struct ArrowSchema source = {"u", "source", .release = keep_schema};
    struct ArrowSchema target = {"c", "target", .dictionary = &words, .release = keep_schema};
    struct ArrowSchema schema = {"+s", .n_children = 2,
                                 .children = (struct ArrowSchema *[]){&source, &target},
                                 .release = keep_schema};
    struct ArrowArray dictionary = {2, .n_buffers = 3,
                                    .buffers = (const void *[]){NULL, (int32_t[]){0, 2, 3}, "aac"}};
    struct ArrowArray sources = {
        4, .n_buffers = 3, .buffers = (const void *[]){NULL, (int32_t[]){0, 1, 2, 3, 4}, "xbdc"}};
    struct ArrowArray targets = {4, 1, .n_buffers = 2,
                                 .buffers = (const void *[]){"\x0b", (int8_t[]){0, 1, 99, 0}},
                                 .dictionary = &dictionary};
    struct ArrowArray rows = {3,
                              0,
                              1,
                              1,
                              2,
                              (const void *[]){NULL},
                              (struct ArrowArray *[]){&sources, &targets},
                              .release = keep_array};
    skerry_engine *engine = open_engine();
    skerry_call *call = skerry_begin(engine, "label");
    skerry_close(engine); // the call keeps it open
    skerry_give_table(call, NULL, &schema, &rows);
    skerry_set(call, "fields", "labels,stats");
    CHECK(skerry_run(call, &error) && strstr(skerry_summary(call), "\"count\":2"));
    CHECK(skerry_output(call, 0)->is_text && !skerry_array(call, "vertices"));
    struct ArrowSchema type;
    struct ArrowArray stats;
    CHECK(!skerry_table(call, "contacts", &type, &stats) &&
          skerry_table(call, "stats", &type, &stats));
    skerry_end(call);
    CHECK(stats.length == 2 && !strcmp(type.children[1]->name, "first_vertex"));
    CHECK(!memcmp(stats.children[1]->buffers[2], "aad", 3));
    CHECK(!strcmp(type.children[0]->format, "l") || !strcmp(type.children[0]->format, "i"));
    CHECK(*(const int32_t *)stats.children[0]->buffers[1] == 3);
    type.release(&type);
    stats.release(&stats);
}

static void check_refusal(skerry_call *call, const char *code, const char *words)
{
    CHECK(!skerry_run(call, &error) && !strcmp(error.code, code) && strstr(error.detail, words));
    CHECK(!skerry_array(call, "labels") && !skerry_output(call, 0));
    skerry_end(call);
}

static void with_mistakes(void)
{
    CHECK(!skerry_open((const char *[]){"max_memroy", "1G", NULL}, &error));
    CHECK(error.status == 400 && strstr(error.detail, "max_memory"));
    check_refusal(skerry_begin(NULL, "label"), "memory_busy", "no engine");
    skerry_engine *engine = open_engine();
    check_refusal(skerry_begin(engine, "lable"), "no_such_route", "`label`");
    check_refusal(skerry_begin(engine, "put_graph"), "bad_option", "`graph`");
    skerry_call *call = skerry_begin(engine, "label");
    skerry_give_file(call, "intensities", "x", 1);
    check_refusal(call, "unknown_option", "intensities");
    call = skerry_begin(engine, "label");
    skerry_give_file(call, NULL, "II*\0\10\0\0\0\1\0", 10); // libtiff must not print of it
    check_refusal(call, "malformed", "TIFF");
    call = skerry_begin(engine, "label");
    skerry_give_array(
        call, NULL,
        &(DLTensor){"", {kDLCPU, 0}, 2, {kDLComplex, 64, 1}, .shape = (int64_t[]){0, 0}});
    check_refusal(call, "impossible", "booleans, integers or floats");
    skerry_close(engine);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"locale", in_a_german_locale},    {"threads", with_threads_and_two_engines},
                {"signals", with_its_own_signals}, {"forks", across_forks},
                {"arrow", with_arrow_tables},      {"mistakes", with_mistakes}};
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++) {
        if (!strcmp(argv[1], ways[i].name)) {
            ways[i].run();
            return 0;
        }
    }
    return 2;
}

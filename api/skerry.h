// Skerry: connected components and breadth-first search on a Vulkan device.
//
//     #include <skerry.h>
//     #include <stdio.h>
//
//     int main(void)
//     {
//         struct skerry_error error;
//         skerry_engine *engine = skerry_open(NULL, &error);
//         if (!engine)
//             return fprintf(stderr, "%s\n", error.detail), 1;
//
//         uint8_t pixels[2][4] = {{1, 1, 0, 1}, {0, 0, 1, 0}};
//         DLTensor mask = {.data = pixels, .device = {kDLCPU, 0}, .ndim = 2,
//                          .dtype = {kDLUInt, 8, 1}, .shape = (int64_t[]){2, 4}};
//         skerry_call *call = skerry_begin(engine, "label");
//         skerry_give_array(call, NULL, &mask);
//         skerry_set(call, "connectivity", "4");
//         if (!skerry_run(call, &error))
//             return fprintf(stderr, "%s\n", error.detail), 1;
//
//         DLManagedTensor *labels = skerry_array(call, "labels");
//         skerry_end(call);
//         skerry_close(engine); // the labels are still ours
//
//         const int32_t *label = labels->dl_tensor.data;
//         printf("%d %d %d\n", label[0], label[3], label[6]); // 1 2 3
//         labels->deleter(labels);
//     }
//
// Build it with `cc example.c $(pkg-config --cflags --libs skerry)`. The options, the outputs and
// the errors are those of the HTTP API, under the same names.
//
// The library prints nothing, sets no signal handler and never exits. It works in any locale. A
// Vulkan driver does not survive fork(), so in the child of a process that has opened an engine,
// skerry_open and skerry_run fail at once with `device_lost`. Results stay valid there.
#pragma once

#include <dlpack/dlpack.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Those of Arrow's C data interface. Take their definitions from any Arrow library.
struct ArrowSchema;
struct ArrowArray;

// A device, a memory budget and the resident graphs. Any number of threads may share one.
typedef struct skerry_engine skerry_engine;
// One question and then its answer. It belongs to one thread at a time.
typedef struct skerry_call skerry_call;

struct skerry_error {
    int status;       // as the daemon would number it, such as 422
    const char *code; // stable, such as "impossible"; it is never freed
    char detail[640]; // for people. It may quote the caller's bytes, which need not be UTF-8
};

const char *skerry_version(void);

// ---- Engines

// `settings` is NULL, or names and values in turn up to a NULL name, such as
// {"device", "gpu", "max_memory", "4G", NULL}. On NULL, `error` says why.
skerry_engine *skerry_open(const char *const *settings, struct skerry_error *error);
// Calls that have begun may still run and end; the device closes after the last. Accepts NULL.
void skerry_close(skerry_engine *engine);
// Gives back the memory that the engine keeps for later calls.
void skerry_trim(skerry_engine *engine);

// ---- Asking
//
// A mistake in any of these is reported by skerry_run, so they need no checks.

// The operation is "label" or "bfs"; "put_graph", "append_edges", "remove_edges", "get_edges",
// "get_graph" or "delete_graph", whose graph the option `graph` names; or "list_graphs", "info" or
// "algorithms". Writes take the options `if_match` and `if_none_match`, as the daemon takes the
// headers.
skerry_call *skerry_begin(skerry_engine *engine, const char *operation);
// Frees the call, but not the arrays and tables that were taken from it.
void skerry_end(skerry_call *call);

// Sets an option as a URL's query would, without the percent-encoding. The text is copied.
void skerry_set(skerry_call *call, const char *name, const char *value);

// In the next four, `input` is NULL for the main input, or the name of a second one such as
// "intensity" or "source". The data are only read, and must last until skerry_run returns.

// An image, an array of edges, or a list or mask of places, with any strides. It may be on the host
// or on a CUDA device. If the main input is on a device, then so are the outputs that have an entry
// for each pixel or vertex, wherever Vulkan and CUDA can share memory: see each output's `device`.
void skerry_give_array(skerry_call *call, const char *input, const DLTensor *array);
// Names the CUDA stream that writes the arrays given from now on. skerry_run waits for the work
// that it holds. At first it is NULL, the default stream. Any stream can use an output at once.
void skerry_set_stream(skerry_call *call, void *stream);
// Marks the pixels of that array that hold no data: those where `mask` is not zero.
void skerry_give_mask(skerry_call *call, const char *input, const DLTensor *mask);
// A batch of rows, as a struct array. Call it again for each further batch of the same table. The
// structs too must last until skerry_run returns, and are the caller's to release.
void skerry_give_table(skerry_call *call, const char *input, const struct ArrowSchema *schema,
                       const struct ArrowArray *batch);
// The bytes of a file in any format that Skerry reads.
void skerry_give_file(skerry_call *call, const char *input, const void *bytes, size_t size);

// Has a long skerry_run ask `should_stop` about every 10 ms, on the thread that called it. Once the
// answer is not 0, the run fails with `client_left`.
void skerry_watch(skerry_call *call, int (*should_stop)(void *context), void *context);

// Answers the question, once. On false, `error` says why.
bool skerry_run(skerry_call *call, struct skerry_error *error);

// ---- The answer
//
// What these return lasts until skerry_end, except where it is said to be the caller's.

// The daemon's JSON reply without its arrays: counts, timings and warnings.
const char *skerry_summary(const skerry_call *call);

// The outputs are the columns of the daemon's `columns` reply, in the same order.
struct skerry_output {
    const char *name;     // "labels"; for a table's column, "stats.size"
    bool is_text;         // ids that only skerry_table can give
    bool holds_positions; // its values are places in the output "vertices", or -1 for none
};
// NULL past the last.
const struct skerry_output *skerry_output(const skerry_call *call, size_t index);

// An output of numbers, in row-major order, or NULL if there is none of that name. It is the
// caller's, until its deleter is called from any thread. Nothing is copied.
DLManagedTensor *skerry_array(skerry_call *call, const char *name);

// A table such as "stats" as a struct array, or one output as a plain array. A further axis makes
// fixed-size lists, and text is large_utf8. Both structs are the caller's to release. False if
// there is nothing of that name in the host's memory.
bool skerry_table(skerry_call *call, const char *name, struct ArrowSchema *schema,
                  struct ArrowArray *array);

// With the option `output`, the answer is a file of that form, and has no other outputs.
const void *skerry_file(const skerry_call *call, size_t *size);

#ifdef __cplusplus
}
#endif

#include "server/daemon/observe/log_writer.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "pipelines/values/watch.h"

enum { BACKLOG_BYTES = 512 << 10, FLUSH_MS = 1000 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    bool started;
    char *waiting; // one of `buffers`; the thread has the other
    size_t size;
    _Atomic uint64_t unwritten_bytes, dropped_lines;
    char buffers[2][BACKLOG_BYTES];
} writer;

// Whole lines of at most PIPE_BUF bytes in all, so that another process's cannot cut into one.
static void write_lines(const char *text, size_t size)
{
    while (size) {
        const char *last = memrchr(text, '\n', size < PIPE_BUF ? size : PIPE_BUF);
        ssize_t written = write(STDERR_FILENO, text, last ? (size_t)(last + 1 - text) : size);
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            break;
        if (written < 0) {
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, -1);
        } else {
            text += written;
            size -= (size_t)written;
        }
    }
    for (size_t i = 0; i < size; i++)
        writer.dropped_lines += text[i] == '\n';
}

static void *keep_writing(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&writer.lock);
        while (!writer.size)
            pthread_cond_wait(&writer.filled, &writer.lock);
        const char *text = writer.waiting;
        size_t size = writer.size;
        writer.waiting = writer.buffers[text == writer.buffers[0]];
        writer.size = 0;
        pthread_mutex_unlock(&writer.lock);
        write_lines(text, size);
        writer.unwritten_bytes -= size;
        watch_nap(); // so that a busy daemon's lines go in batches, and wake nobody
    }
    return unused;
}

void log_writer_start(void)
{
    pthread_mutex_init(&writer.lock, NULL);
    pthread_cond_init(&writer.filled, NULL);
    writer.waiting = writer.buffers[0];
    pthread_t thread;
    writer.started = !pthread_create(&thread, NULL, keep_writing, NULL);
    if (writer.started)
        pthread_detach(thread);
}

void log_writer_put(const char *line, size_t size)
{
    if (!writer.started) {
        write_lines(line, size);
        return;
    }
    pthread_mutex_lock(&writer.lock);
    if (size <= BACKLOG_BYTES - writer.size) {
        memcpy(writer.waiting + writer.size, line, size);
        writer.size += size;
        writer.unwritten_bytes += size;
    } else {
        writer.dropped_lines++;
    }
    pthread_mutex_unlock(&writer.lock);
    pthread_cond_signal(&writer.filled);
}

void log_writer_flush(void)
{
    for (double waited = 0; writer.unwritten_bytes && waited < FLUSH_MS;)
        waited += watch_nap();
}

uint64_t log_writer_dropped(void)
{
    return writer.dropped_lines;
}

// The bounded, first-come-first-served queue for the device. Thread-safe.
//
// A request takes a place once its body is in, and keeps it while it decodes, waits, runs and
// encodes. So slow uploads and downloads hold no place, and a refusal comes before any decoding.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

struct queue {
    pthread_mutex_t lock;
    uint64_t places, taken;
    unsigned lanes, running, waiting;
    TAILQ_HEAD(, waiter) waiters;
};

struct queue_load {
    unsigned running, waiting;
    bool full;
};

void queue_init(struct queue *queue, unsigned lanes, uint64_t places);
struct queue_load queue_load(struct queue *queue);

bool queue_take_place(struct queue *queue); // false when it is full
void queue_leave_place(struct queue *queue);

// Waits for a lane, asking `give_up` many times a second. False if it said so.
bool queue_acquire_lane(struct queue *queue, bool (*give_up)(void *context), void *context);
void queue_release_lane(struct queue *queue);

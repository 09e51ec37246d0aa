// The two ends of a --listen address: HOST:PORT, [IPV6]:PORT or unix:PATH.
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

struct listener {
    int socket;
    char url[160];    // http://HOST:PORT with the port that was bound, or unix:PATH
    const char *path; // of the socket's file, or NULL
    bool local;       // only this host can reach it
};

// Both log why they fail. `address` must outlive the listener.
bool listener_open(struct listener *listener, const char *address);
// Returns a socket whose calls time out, or -1. A wildcard host is reached over loopback.
int address_connect(const char *address, int timeout_seconds);

bool address_is_local(const struct sockaddr *address); // loopback, or a Unix socket

// Removes the socket's file, if there is one.
void listener_unlink(const struct listener *listener);

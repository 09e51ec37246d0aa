// HTTP, through libmicrohttpd, with a thread for each connection.
#pragma once

#include "server/daemon/http/server.h"

struct MHD_Daemon;

// Takes over the listening socket. NULL on failure.
struct MHD_Daemon *http_start(struct server *server, int listening_socket);
// Cuts every connection, so wait for the accepted requests first.
void http_stop(struct MHD_Daemon *daemon);

// `skerry health`: a readiness probe for images that have no curl.
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/daemon/daemon.h"
#include "server/daemon/http/address.h"
#include "server/daemon/observe/log.h"

enum { PATIENCE_SECONDS = 4 };

int command_health(struct settings *settings)
{
    static const char probe[] = "GET /readyz HTTP/1.1\r\nHost: localhost\r\n"
                                "Connection: close\r\n\r\n";
    int fd = address_connect(settings->listen, PATIENCE_SECONDS);
    if (fd < 0)
        return EXIT_FAILURE;
    char reply[1024] = "";
    bool answered = send(fd, probe, sizeof probe - 1, MSG_NOSIGNAL) > 0 &&
                    recv(fd, reply, sizeof reply - 1, MSG_WAITALL) > 0;
    close(fd);
    reply[strcspn(reply, "\r\n")] = '\0';
    if (!strncmp(reply, "HTTP/1.1 200 ", 13)) {
        puts("ready");
        return EXIT_SUCCESS;
    }
    log_message(LOG_ERROR, "The daemon at %s is not ready: %s.", settings->listen,
                answered ? reply : "it did not answer");
    return EXIT_FAILURE;
}

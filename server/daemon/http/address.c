#include "server/daemon/http/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "server/daemon/observe/log.h"

struct endpoint {
    union {
        struct sockaddr any;
        struct sockaddr_in ip4;
        struct sockaddr_in6 ip6;
        struct sockaddr_un file;
    };
    socklen_t size;
};

static const char *unix_path(const char *address)
{
    return strncmp(address, "unix:", 5) ? NULL : address + 5;
}

// The resolvers return what is wrong, or NULL.
static const char *resolve_file(const char *path, struct endpoint *endpoint)
{
    if (!*path || strlen(path) >= sizeof endpoint->file.sun_path)
        return "a socket's path has 1 to 107 bytes";
    endpoint->file.sun_family = AF_UNIX;
    memcpy(endpoint->file.sun_path, path, strlen(path) + 1);
    endpoint->size = sizeof endpoint->file;
    return NULL;
}

static const char *resolve_host(const char *address, struct endpoint *endpoint)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (colon == address || !*port || port[strspn(port, "0123456789")] ||
        strtoul(port, NULL, 10) > 65535)
        return "write HOST:PORT, such as 127.0.0.1:8080 or 0.0.0.0:8080, or unix:PATH";
    int brackets = address[0] == '[' && colon[-1] == ']';
    char host[256];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);

    struct addrinfo *found = NULL, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, port, &hints, &found);
    if (error)
        return gai_strerror(error);
    // A name with both kinds of address, such as localhost, gets the one that every client tries.
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    memcpy(endpoint, chosen->ai_addr, chosen->ai_addrlen);
    endpoint->size = chosen->ai_addrlen;
    freeaddrinfo(found);
    return NULL;
}

static bool resolve(const char *address, struct endpoint *endpoint)
{
    memset(endpoint, 0, sizeof *endpoint);
    const char *path = unix_path(address);
    const char *wrong = path ? resolve_file(path, endpoint) : resolve_host(address, endpoint);
    if (wrong)
        log_message(LOG_ERROR, "Cannot use --listen %s: %s.", address, wrong);
    return !wrong;
}

// A daemon that was killed leaves its socket's file behind. Any other file is left alone.
static void remove_if_stale(const struct endpoint *endpoint)
{
    struct stat status;
    if (lstat(endpoint->file.sun_path, &status) || !S_ISSOCK(status.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (connect(probe, &endpoint->any, endpoint->size) && errno == ECONNREFUSED)
        unlink(endpoint->file.sun_path);
    close(probe);
}

bool address_is_local(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
               IN_LOOPBACKNET;
    if (address->sa_family != AF_INET6)
        return address->sa_family == AF_UNIX;
    const struct in6_addr *ip6 = &((const struct sockaddr_in6 *)address)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(ip6) ||
           (IN6_IS_ADDR_V4MAPPED(ip6) && ip6->s6_addr[12] == IN_LOOPBACKNET);
}

static void describe_bound(struct listener *listener, struct endpoint *endpoint)
{
    char host[64] = "", port[8] = "";
    getsockname(listener->socket, &endpoint->any, &endpoint->size);
    getnameinfo(&endpoint->any, endpoint->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool ip6 = endpoint->any.sa_family == AF_INET6;
    snprintf(listener->url, sizeof listener->url, ip6 ? "http://[%s]:%s" : "http://%s:%s", host,
             port);
    listener->local = address_is_local(&endpoint->any);
}

bool listener_open(struct listener *listener, const char *address)
{
    struct endpoint endpoint;
    if (!resolve(address, &endpoint))
        return false;
    const char *path = unix_path(address);
    if (path)
        remove_if_stale(&endpoint);
    int fd = socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(fd, &endpoint.any, endpoint.size) || listen(fd, SOMAXCONN)) {
        log_message(LOG_ERROR, "Cannot listen at %s: %s. Choose another address with --listen.",
                    address, strerror(errno));
        if (fd >= 0)
            close(fd);
        return false;
    }
    *listener = (struct listener){.socket = fd, .path = path, .local = true};
    if (path)
        snprintf(listener->url, sizeof listener->url, "%s", address);
    else
        describe_bound(listener, &endpoint);
    return true;
}

void listener_unlink(const struct listener *listener)
{
    if (listener->path)
        unlink(listener->path);
}

int address_connect(const char *address, int timeout_seconds)
{
    struct endpoint endpoint;
    if (!resolve(address, &endpoint))
        return -1;
    if (endpoint.any.sa_family == AF_INET && endpoint.ip4.sin_addr.s_addr == htonl(INADDR_ANY))
        endpoint.ip4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (endpoint.any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&endpoint.ip6.sin6_addr))
        endpoint.ip6.sin6_addr = in6addr_loopback;
    struct timeval patience = {.tv_sec = timeout_seconds};
    int fd = socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && !setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) &&
        !setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) &&
        !connect(fd, &endpoint.any, endpoint.size))
        return fd;
    log_message(LOG_ERROR, "No daemon answers at %s: %s.", address, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

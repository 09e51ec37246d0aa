#include "server/daemon/http/access.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

// Its time depends on the length of the guess alone.
static bool equals_in_constant_time(const char *guess, const char *secret)
{
    size_t guess_size = strlen(guess), secret_size = strlen(secret);
    volatile size_t difference = guess_size ^ secret_size;
    for (size_t i = 0; i < guess_size; i++)
        difference |= (unsigned char)(guess[i] ^ secret[i % secret_size]);
    return !difference;
}

bool access_check_token(struct request *request)
{
    const char *token = request->server->settings->token, *given = request->head.authorization;
    if (!token || request->route.access == OPEN_TO_ALL)
        return true;
    if (!given || strncasecmp(given, "Bearer ", 7))
        return failure_set(
            &request->failure, FAILURE_UNAUTHORIZED,
            "This daemon needs a token. Send the header 'Authorization: Bearer TOKEN'.");
    return equals_in_constant_time(given + 7 + strspn(given + 7, " "), token) ||
           failure_set(&request->failure, FAILURE_UNAUTHORIZED,
                       "The bearer token is not the one that this daemon was started with.");
}

static bool is_listed(const char *origin, const char *list)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t size = strcspn(list, ", "), without_slash = size - (list[size - 1] == '/');
        if ((size == 1 && *list == '*') ||
            (strlen(origin) == without_slash && !strncasecmp(origin, list, without_slash)))
            return *origin != '\0';
        list += size;
    }
    return false;
}

// Browsers resolve these names themselves, so no one else's DNS can answer for them.
static bool names_loopback(const char *authority)
{
    char host[256];
    size_t size = *authority == '[' ? strcspn(authority, "]") + 1 : strcspn(authority, ":");
    if (size >= sizeof host)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)size, authority);
    const char *dot = strrchr(host, '.');
    struct in_addr address;
    return !strcasecmp(dot ? dot + 1 : host, "localhost") || !strcmp(host, "[::1]") ||
           (inet_pton(AF_INET, host, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

// A page that has pointed its own name at this host sends an Origin that agrees with Host too.
static bool is_own(const struct request *request)
{
    const struct request_head *head = &request->head;
    const char *authority = strstr(head->origin, "://");
    return authority && head->host && !strcasecmp(authority + 3, head->host) &&
           (!request->server->listens_on_loopback || names_loopback(head->host));
}

bool access_check_origin(struct request *request)
{
    const struct settings *settings = request->server->settings;
    const char *origin = request->head.origin;
    if (!origin)
        return true;
    request->shares_reply = strlen(origin) <= MAX_ORIGIN && !strpbrk(origin, "\r\n") &&
                            is_listed(origin, settings->allow_origin);
    return request->shares_reply || settings->token || is_own(request) ||
           failure_set(&request->failure, FAILURE_FORBIDDEN,
                       "A web page from %.200s may not use this daemon. Name that origin in "
                       "--allow-origin, or set a token.",
                       origin);
}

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

static bool check_token(struct request *request)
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

// Whether `matches` accepts one of the origins in --allow-origin, or that has `*`.
static bool any_allowed(const char *list, const char *wanted,
                        bool (*matches)(const char *origin, const char *wanted))
{
    while (list && *(list += strspn(list, ", "))) {
        size_t size = strcspn(list, ", ");
        char origin[MAX_ORIGIN + 1];
        snprintf(origin, sizeof origin, "%.*s", (int)size - (list[size - 1] == '/'), list);
        if (!strcmp(origin, "*") || matches(origin, wanted))
            return true;
        list += size;
    }
    return false;
}

static bool is_same_origin(const char *origin, const char *other)
{
    return !strcasecmp(origin, other);
}

struct host_name {
    char text[256]; // DNS allows 253 bytes
};

// Without its port, and without the dot that may end a full name. Empty if it is too long.
static struct host_name host_of(const char *authority)
{
    struct host_name name = {""};
    size_t size = *authority == '[' ? strcspn(authority, "]") + 1 : strcspn(authority, ":");
    size -= size > 1 && authority[size - 1] == '.';
    if (size < sizeof name.text)
        snprintf(name.text, sizeof name.text, "%.*s", (int)size, authority);
    return name;
}

static bool has_host(const char *origin, const char *authority)
{
    const char *scheme_end = strstr(origin, "://");
    return scheme_end && !strcasecmp(host_of(scheme_end + 3).text, host_of(authority).text);
}

// Browsers resolve these names themselves, so no one else's DNS can answer for them.
static bool names_loopback(const char *authority)
{
    struct host_name name = host_of(authority);
    const char *dot = strrchr(name.text, '.');
    struct in_addr address;
    return !strcasecmp(dot ? dot + 1 : name.text, "localhost") || !strcmp(name.text, "[::1]") ||
           (inet_pton(AF_INET, name.text, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

// Whether an outsider could own this name, and point it at the daemon once a page has loaded.
// Top-level domains come and go, so any ending that could be one counts, but for those listed.
static bool could_be_registered(const char *authority)
{
    static const char *const private_endings[] = {"localhost", "localdomain", "local", "internal",
                                                  "lan",       "home",        "corp",  "svc",
                                                  "default",   "consul"};
    struct host_name name = host_of(authority);
    const char *dot = strrchr(name.text, '.');
    if (!dot)
        return !*name.text && *authority;
    const char *ending = dot + 1;
    for (size_t i = 0; i < sizeof private_endings / sizeof *private_endings; i++)
        if (!strcasecmp(ending, private_endings[i]))
            return false;
    // A top-level domain has only letters, unless it is punycode. This lets addresses through.
    return !strpbrk(ending, "0123456789-_") || !strncasecmp(ending, "xn--", 4);
}

// A page that has pointed its own name at this host sends an Origin that agrees with Host too.
static bool is_own(const struct request *request)
{
    const struct request_head *head = &request->head;
    const char *authority = strstr(head->origin, "://");
    return authority && head->host && !strcasecmp(authority + 3, head->host) &&
           (request->server->listens_on_loopback ? names_loopback(head->host)
                                                 : !could_be_registered(head->host));
}

bool access_check_origin(struct request *request)
{
    const struct settings *settings = request->server->settings;
    const char *origin = request->head.origin;
    if (!origin)
        return true;
    request->shares_reply = *origin && strlen(origin) <= MAX_ORIGIN && !strpbrk(origin, "\r\n") &&
                            any_allowed(settings->allow_origin, origin, is_same_origin);
    return request->shares_reply || settings->token || is_own(request) ||
           failure_set(&request->failure, FAILURE_FORBIDDEN,
                       "A web page from %.200s may not use this daemon. Name that origin in "
                       "--allow-origin, or set a token.",
                       origin);
}

static bool is_trusted(const struct settings *settings, const char *authority)
{
    return !could_be_registered(authority) ||
           any_allowed(settings->allow_origin, authority, has_host);
}

// The name that the caller used, if an outsider could own it. Otherwise NULL.
static const char *untrusted_name(const struct request *request)
{
    const struct request_head *head = &request->head;
    const struct settings *settings = request->server->settings;
    if (head->host && !is_trusted(settings, head->host))
        return head->host;
    // A proxy that replaces Host adds the caller's to the end of this list.
    const char *forwarded = head->forwarded_host,
               *comma = forwarded ? strrchr(forwarded, ',') : NULL;
    if (comma)
        forwarded = comma + 1 + strspn(comma + 1, " ");
    return forwarded && !is_trusted(settings, forwarded) ? forwarded : NULL;
}

// A browser leaves Origin out of a GET or HEAD to the page's own name, and out of no other method.
static bool could_be_a_page(const struct request *request)
{
    return !request->server->settings->token && !request->head.origin &&
           !strcmp(request->route.method, "GET");
}

bool access_may_see_graphs(const struct request *request)
{
    return !could_be_a_page(request) || !untrusted_name(request);
}

bool access_check_caller(struct request *request)
{
    if (!check_token(request))
        return false;
    if (strncmp(request->route.path, "/graphs", strlen("/graphs")) || !could_be_a_page(request))
        return true;
    // As for an <img>. The page could not read the reply, but could time it.
    const char *site = request->head.fetch_site, *name = untrusted_name(request);
    if (site && !strcmp(site, "cross-site"))
        return failure_set(&request->failure, FAILURE_FORBIDDEN,
                           "There is no token, and a web page of another site sent this request.");
    return !name ||
           failure_set(&request->failure, FAILURE_FORBIDDEN,
                       "There is no token, and a web page under the name %.200s could have "
                       "sent this request. Use the daemon's address, start it with "
                       "--allow-origin http://%.200s, or set a token.",
                       name, name);
}

#include "server/daemon/http/http.h"

#include <math.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <strings.h>

#include "server/daemon/http/accept.h"
#include "server/daemon/http/address.h"
#include "server/daemon/http/request.h"

enum {
    // Holds the headers, and then the body piece by piece. More is no faster for large bodies,
    // and is slower for small ones, since it is cleared for every request.
    CONNECTION_MEMORY = 320 << 10,
    // What a URL may take of that, with the library's record of each parameter.
    MAX_URL = 256 << 10,
    PARAMETER_RECORD = 56,
    // Unix sockets do not grow their buffers as TCP does. The kernel caps this at wmem_max.
    UNIX_SEND_BUFFER = 4 << 20,
    // With megabytes waiting, the reader's acknowledgements do the sending, on the reader's core.
    // This makes a large reply on loopback about a third quicker.
    MOST_UNSENT = 128 << 10,
};

static void tune_socket(int fd)
{
    bool is_tcp = !setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (is_tcp)
        setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT}, sizeof(int));
    else
        setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){UNIX_SEND_BUFFER}, sizeof(int));
}

static void on_connection(void *context, struct MHD_Connection *connection, void **client,
                          enum MHD_ConnectionNotificationCode event)
{
    struct server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        clients_remove(*client);
        return;
    }
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    tune_socket(fd);
    *client = clients_add(&server->clients, fd);
}

// The library would cut a path or name short at %00, so decoding is left to decode_copy.
static size_t keep_escapes(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static const char *decode_copy(struct arena *arena, const char *text, size_t *size)
{
    *size = strlen(text);
    if (!strchr(text, '%'))
        return text;
    char *copy = arena_alloc(arena, *size + 1);
    if (copy)
        *size = MHD_http_unescape(memcpy(copy, text, *size + 1));
    return copy;
}

// A name that holds a NUL stays as it was written, and so matches nothing.
static const char *decode_name(struct arena *arena, const char *text)
{
    size_t size = 0;
    const char *name = decode_copy(arena, text, &size);
    return name && strlen(name) == size ? name : text;
}

struct query {
    struct arena *arena;
    struct parameter *parameters;
    size_t count;
};

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    struct query *query = context;
    if (!*name && !value) // a stray '&'
        return MHD_YES;
    struct parameter *parameter = &query->parameters[query->count++];
    *parameter = (struct parameter){.name = decode_name(query->arena, name)};
    if (value)
        parameter->value = decode_copy(query->arena, value, &parameter->value_size);
    return MHD_YES;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// On this host, gzip takes far longer than sending the bytes that it saves.
static const char *codings_worth_using(struct MHD_Connection *connection)
{
    const char *offered = header(connection, "Accept-Encoding");
    if (!offered || !merely_offers_gzip(offered) || header(connection, "Forwarded") ||
        header(connection, "X-Forwarded-For") || header(connection, "Via"))
        return offered;
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    return !peer || address_is_local(peer) ? NULL : offered;
}

static bool read_question(struct request *request, struct MHD_Connection *connection)
{
    struct arena *arena = &request->arena;
    int count = MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    struct query query = {arena, arena_zeroed(arena, (size_t)count, sizeof *query.parameters), 0};
    if (!query.parameters)
        return false;
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, &query);

    struct question *question = &request->question;
    question->parameters = query.parameters;
    question->parameter_count = query.count;
    if (question->graph_name) {
        question->graph_name = decode_name(arena, question->graph_name);
        question->condition.if_match = header(connection, "If-Match");
        if (strcmp(request->route.method, "GET"))
            question->condition.if_none_match = header(connection, "If-None-Match");
        else
            request->cached_versions = header(connection, "If-None-Match");
    }
    question->content_type = header(connection, "Content-Type");
    question->content_encoding = header(connection, "Content-Encoding");
    question->forms = request->accepted_forms;
    question->form_count = accepted_outputs(header(connection, "Accept"), request->accepted_forms);
    request->accept_encoding = codings_worth_using(connection);
    return request->failure.kind == FAILURE_NONE;
}

// A proxy in front could read an unclear length differently, and so smuggle a request past itself.
static enum MHD_Result note_framing(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    struct request_head *head = context;
    if (strpbrk(name, " \t")) {
        head->unclear_framing = "A header's name holds white space.";
    } else if (!strcasecmp(name, "Content-Length")) {
        if (head->content_length && strcmp(head->content_length, value))
            head->unclear_framing =
                "The request has two different Content-Length headers. Send one.";
        head->content_length = value;
    } else if (!strcasecmp(name, "Transfer-Encoding")) {
        if (head->transfer_encoding || strcasecmp(value, "chunked"))
            head->unclear_framing = "Transfer-Encoding can only be chunked, and come once. Name "
                                    "compression in Content-Encoding.";
        head->transfer_encoding = value;
    }
    if (head->content_length && head->transfer_encoding)
        head->unclear_framing =
            "The request has both Content-Length and Transfer-Encoding. Send one.";
    return MHD_YES;
}

// NULL if the connection is to take no more requests.
static struct client *client_of(struct MHD_Connection *connection)
{
    struct client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return client && !client->closing ? client : NULL;
}

static struct request *open_request(struct server *server, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version)
{
    struct client *client = client_of(connection);
    struct request_head head = {
        .method = method,
        .path = path,
        .authorization = header(connection, "Authorization"),
        .origin = header(connection, "Origin"),
        .request_id = header(connection, "X-Request-Id"),
        .host = header(connection, "Host"),
        .forwarded_host = header(connection, "X-Forwarded-Host"),
        .fetch_site = header(connection, "Sec-Fetch-Site"),
        .is_http_1_0 = !strcmp(version, MHD_HTTP_VERSION_1_0),
    };
    MHD_get_connection_values(connection, MHD_HEADER_KIND, note_framing, &head);
    return client ? request_create(server, client, &head) : NULL;
}

// The library cannot reply in the middle of a body, and resets a client that is still sending
// one. So this reply is written by hand, at once, and the rest of the body is then discarded.
static void refuse_and_close(struct request *request)
{
    struct client *client = request->client;
    const struct problem *problem = &request->problem;
    request_seal(request, true);

    char text[sizeof problem->json + MAX_ORIGIN + 1024];
    int size = snprintf(text, sizeof text, "HTTP/1.1 %u %s\r\nContent-Length: %zu\r\n",
                        problem->status, MHD_get_reason_phrase_for(problem->status), problem->size);
    for (size_t i = 0; i < request->header_count; i++)
        size += snprintf(text + size, sizeof text - (size_t)size, "%s: %s\r\n",
                         request->headers[i].name, request->headers[i].value);
    size += snprintf(text + size, sizeof text - (size_t)size, "\r\n%.*s", (int)problem->size,
                     problem->json);
    bool sent = send(client->socket, text, (size_t)size, MSG_NOSIGNAL) == size;

    request_destroy(request, sent ? DELIVERED : CLIENT_LEFT);
    client_linger(client);
}

static enum MHD_Result refuse_body(void **slot)
{
    refuse_and_close(*slot);
    *slot = NULL;
    return MHD_NO;
}

// Called before the library parses the URL, which could leave it no memory to reply with.
static void *on_url(void *context, const char *url, struct MHD_Connection *connection)
{
    size_t cost = 0;
    for (const char *at = url; at && *at; at++)
        cost += *at == '&' ? 1 + PARAMETER_RECORD : 1;
    struct client *client = cost > MAX_URL ? client_of(connection) : NULL;
    struct request_head head = {.method = "", .path = ""};
    struct request *request = client ? request_create(context, client, &head) : NULL;
    if (request) {
        failure_set(
            &request->failure, FAILURE_URL_TOO_LONG,
            "A URL may have %d bytes, less %d for each '&'. Send long lists in a JSON body.",
            MAX_URL, PARAMETER_RECORD);
        refuse_and_close(request);
    }
    return NULL;
}

// The parts are sent from where they lie, and so stay until on_completed.
static enum MHD_Result queue_reply(struct request *request, struct MHD_Connection *connection)
{
    _Static_assert(sizeof(struct body_part) == sizeof(struct MHD_IoVec) &&
                       offsetof(struct body_part, size) == offsetof(struct MHD_IoVec, iov_len),
                   "a reply's parts are passed as the library's own");
    request_seal(request, request->server->draining);
    const struct reply *reply = &request->reply;
    struct MHD_Response *response = MHD_create_response_from_iovec(
        (const struct MHD_IoVec *)reply->parts, (unsigned)reply->part_count, NULL, NULL);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < request->header_count; i++)
        MHD_add_response_header(response, request->headers[i].name, request->headers[i].value);
    enum MHD_Result queued = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

// Called at the headers, for each piece of the body, and once more at its end. A reply queued at
// the headers would close the connection, so even a refusal waits for the last call if it can.
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **slot)
{
    struct request *request = *slot;
    if (!request) {
        *slot = request = open_request(context, connection, path, method, version);
        if (!request)
            return MHD_NO;
        bool admitted = request_admit(request) && read_question(request, connection);
        return admitted || !request_has_body(request) ? MHD_YES : refuse_body(slot);
    }
    if (*size) {
        if (!request_receive(request, data, *size))
            return refuse_body(slot);
        *size = 0;
        return MHD_YES;
    }
    if (request->replied_at) // the library asks again if it could not queue the reply
        return MHD_NO;
    if (request->failure.kind == FAILURE_NONE && !request_answer(request))
        failure_set(&request->failure, FAILURE_INTERNAL,
                    "The request failed, and no reason was given.");
    return request->failure.kind == FAILURE_CANCELLED ? MHD_NO : queue_reply(request, connection);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **slot,
                         enum MHD_RequestTerminationCode how)
{
    (void)connection;
    struct server *server = context;
    struct request *request = *slot;
    if (!request)
        return;
    struct client *client = request->client;
    bool delivered = how == MHD_REQUEST_TERMINATED_COMPLETED_OK && request->replied_at;
    bool too_slow = how == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED || client->dropped;
    // A container's network goes with its process, and with it what the kernel has yet to send.
    if (delivered && request->accepted && server->stopping)
        client_linger(client);
    request_destroy(request, delivered ? DELIVERED : too_slow ? CLIENT_TOO_SLOW : CLIENT_LEFT);
    *slot = NULL;
    client_expect_request(client);
}

struct MHD_Daemon *http_start(struct server *server, int listening_socket)
{
    const struct settings *settings = server->settings;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listening_socket, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
        {MHD_OPTION_CONNECTION_LIMIT,
         (intptr_t)(settings->max_connections + settings->spare_connections), NULL},
        // Catches a client that stops reading a long reply; clients.c cannot see that progress.
        // It counts whole seconds, and so can fire up to one early.
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)ceil(settings->client_timeout) + 1, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_url, server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)keep_escapes, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned mode = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
                    MHD_USE_ITC;
    return MHD_start_daemon(mode, 0, NULL, NULL, on_request, server, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
}

void http_stop(struct MHD_Daemon *daemon)
{
    MHD_stop_daemon(daemon);
}

#include "server/daemon/describe/openapi.h"

#include <stdio.h>
#include <string.h>

#include "api/core/options/option_table.h"
#include "api/exchange/describe.h"
#include "api/exchange/problem.h"
#include "api/formats/common/embedded.h"
#include "api/formats/decode/files/files.h"

extern const struct embedded_file openapi_files[]; // openapi.json

// In a query string, a list is one value with commas. In JSON it may be a list as well.
static const struct {
    const char *in_query, *in_json;
} value_schemas[] = {
    [VALUE_FLAG] = {"{\"type\":\"boolean\"}", NULL},
    [VALUE_WHOLE] = {"{\"type\":\"integer\"}", NULL},
    [VALUE_FLAG_OR_WHOLE] = {"{\"anyOf\":[{\"type\":\"boolean\"},{\"type\":\"integer\"}]}", NULL},
    [VALUE_FLAG_OR_REAL] = {"{\"anyOf\":[{\"type\":\"boolean\"},{\"type\":\"number\"}]}", NULL},
    [VALUE_NUMBERS] = {"{\"type\":\"array\",\"items\":{\"type\":\"number\"}}",
                       "{\"type\":[\"number\",\"array\"]}"},
    [VALUE_REALS] = {"{\"type\":\"array\",\"items\":{\"type\":\"number\"}}",
                     "{\"type\":[\"number\",\"array\"]}"},
    [VALUE_NAMES] = {"{\"type\":\"array\",\"items\":{\"type\":\"string\"}}", NULL},
    [VALUE_NUMBER] = {"{\"type\":\"number\"}", NULL},
    [VALUE_TEXT] = {"{\"type\":\"string\"}", NULL},
    [VALUE_CHOICE] = {"{\"type\":\"string\"}", NULL},
    [VALUE_DTYPE] = {"{\"type\":\"string\"}", NULL},
    [VALUE_SHAPE] = {"{\"type\":\"array\",\"items\":{\"type\":\"integer\"}}", NULL},
    [VALUE_COLUMNS] = {"{\"type\":\"array\",\"items\":{\"type\":\"string\"}}", NULL},
    [VALUE_AXES] = {"{\"type\":\"string\"}", "{\"type\":[\"boolean\",\"string\",\"array\"]}"},
    [VALUE_PLACES] = {"{\"type\":\"string\"}", "{\"type\":[\"integer\",\"string\",\"array\"]}"},
    [VALUE_SET] = {"{\"type\":\"array\",\"items\":{\"type\":\"string\"}}", NULL},
};

static cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static cJSON *reference(const char *kind, const char *name)
{
    char target[64];
    snprintf(target, sizeof target, "#/components/%s/%s", kind, name);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "$ref", target);
    return object;
}

static void add_choices(cJSON *schema, enum option option, unsigned scope)
{
    cJSON *list = cJSON_AddArrayToObject(schema, "enum");
    if (option == OPTION_FORMAT || option == OPTION_ALGORITHM)
        append_string(list, option_table[option].unset);
    for (size_t i = 0; option == OPTION_FORMAT && decode_format_name(i); i++)
        append_string(list, decode_format_name(i));
    for (size_t i = 0; option == OPTION_ALGORITHM && algorithms[i]; i++)
        if ((algorithm_job(algorithms[i]) == JOB_LABEL ? ON_LABEL : ON_BFS) == scope)
            append_string(list, algorithms[i]->name);
    struct choice choice;
    for (size_t i = 0; (choice = option_choice(option, i)).word; i++)
        if (!choice.scope || choice.scope & scope)
            append_string(list, choice.word);
    if (option_table[option].type == VALUE_SET)
        append_string(list, "none");
}

static cJSON *option_schema(enum option option, unsigned scope, bool in_json)
{
    const struct option_row *row = &option_table[option];
    if (row->keyword) {
        char schema[96];
        snprintf(schema, sizeof schema, "{\"anyOf\":[{\"type\":\"number\"},{\"const\":\"%s\"}]}",
                 row->keyword);
        return cJSON_Parse(schema);
    }
    if (option == OPTION_CONNECTIVITY)
        return cJSON_Parse("{\"type\":\"integer\",\"enum\":[4,8,6,18,26]}");
    if (row->type == VALUE_PLACES && !in_json)
        return cJSON_Parse("{\"type\":\"array\",\"items\":{\"type\":\"string\"}}");
    const char *special = in_json ? value_schemas[row->type].in_json : NULL;
    cJSON *schema = cJSON_Parse(special ? special : value_schemas[row->type].in_query);
    if (row->type == VALUE_WHOLE)
        cJSON_AddNumberToObject(schema, "minimum", (double)row->least);
    if (option_choice(option, 0).word || option == OPTION_FORMAT || option == OPTION_ALGORITHM)
        add_choices(row->type == VALUE_SET ? member(schema, "items") : schema, option, scope);
    return schema;
}

static cJSON *query_parameter(enum option option, unsigned scope)
{
    cJSON *parameter = cJSON_CreateObject();
    cJSON_AddStringToObject(parameter, "name", option_name(option));
    cJSON_AddStringToObject(parameter, "in", "query");
    cJSON_AddStringToObject(parameter, "description", option_table[option].help);
    cJSON_AddBoolToObject(parameter, "explode", option_table[option].type == VALUE_PLACES);
    cJSON_AddItemToObject(parameter, "schema", option_schema(option, scope, false));
    return parameter;
}

static void add_parameters(cJSON *operation, unsigned scope)
{
    cJSON *parameters = cJSON_AddArrayToObject(operation, "parameters");
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        bool is_only_in_json = option == OPTION_VERSION && scope & (ON_PUT | ON_REMOVE);
        if (option_table[option].scope & scope && !is_only_in_json)
            cJSON_AddItemToArray(parameters, query_parameter(option, scope));
    }
}

static void add_body(cJSON *operation, unsigned scope)
{
    cJSON *body = cJSON_AddObjectToObject(operation, "requestBody");
    cJSON_AddStringToObject(body, "description",
                            "A file in any of the formats, which may be compressed with gzip or "
                            "zstd. Its bytes say what it is, whatever its Content-Type.");
    cJSON_AddBoolToObject(body, "required", !(option_table[OPTION_GRAPH].scope & scope));
    cJSON *content = cJSON_AddObjectToObject(body, "content");
    cJSON_AddObjectToObject(content, "application/octet-stream");
    cJSON *form =
        cJSON_AddObjectToObject(cJSON_AddObjectToObject(content, "multipart/form-data"), "schema");
    cJSON_AddStringToObject(form, "type", "object");
    cJSON *parts = cJSON_AddObjectToObject(form, "properties");
    cJSON_AddItemToObject(parts, "file", reference("schemas", "File"));
    for (enum part part = 0; part < PART_COUNT; part++)
        if (part_table[part].scope & scope)
            cJSON_AddItemToObject(parts, part_name(part), reference("schemas", "File"));
    cJSON *json = reference("schemas", "JsonInput");
    cJSON *keys = cJSON_AddObjectToObject(json, "properties");
    cJSON_AddItemToObject(cJSON_AddObjectToObject(content, "application/json"), "schema", json);
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (!(option_table[option].scope & scope))
            continue;
        if (option != OPTION_GRAPH) {
            cJSON_AddItemToObject(keys, option_name(option), option_schema(option, scope, true));
        } else { // NetworkX's node-link form has a key of the same name
            cJSON_AddItemToObject(keys, "graph", cJSON_Parse("{\"type\":[\"string\",\"object\"]}"));
        }
    }
}

static void add_reply_forms(cJSON *operation, unsigned scope)
{
    cJSON *response = member(member(operation, "responses"), "200");
    for (enum output output = 0; output < OUTPUT_COUNT; output++) {
        if (output == OUTPUT_JSON || scope == ON_EXPORT)
            continue; // the outline has these

        char type[64];
        const char *full = output_forms[output].media_type;
        snprintf(type, sizeof type, "%.*s", (int)strcspn(full, ";"), full);
        cJSON_AddObjectToObject(member(response, "content"), type);
    }
    cJSON *headers = cJSON_AddObjectToObject(response, "headers");
    cJSON_AddItemToObject(headers, "ETag", reference("headers", "ETag"));
    cJSON_AddItemToObject(headers, "Server-Timing", reference("headers", "Server-Timing"));
    cJSON_AddItemToObject(headers, "Skerry-Summary", reference("headers", "Skerry-Summary"));
}

static void add_problems(cJSON *document)
{
    cJSON *problem = member(member(member(document, "components"), "schemas"), "Problem");
    cJSON *codes = cJSON_AddArrayToObject(member(member(problem, "properties"), "code"), "enum");
    for (size_t kind = FAILURE_NONE + 1; kind < problem_kind_count; kind++)
        append_string(codes, problem_kinds[kind].code);
    const cJSON *path = NULL;
    const cJSON *operation = NULL;
    cJSON_ArrayForEach(path, member(document, "paths"))
    {
        cJSON_ArrayForEach(operation, path)
        {
            if (member(operation, "responses"))
                cJSON_AddItemToObject(member(operation, "responses"), "default",
                                      reference("responses", "Problem"));
        }
    }
}

cJSON *openapi_begin(void)
{
    cJSON *document = cJSON_Parse((const char *)openapi_files[0].data);
    cJSON_AddStringToObject(member(document, "info"), "version", SKERRY_VERSION);
    if (document)
        add_problems(document);
    return document;
}

void openapi_add_options(cJSON *document, const char *method, const char *path, unsigned scope)
{
    // This lookup ignores case, and OpenAPI writes methods in lower case.
    cJSON *operation = cJSON_GetObjectItem(member(member(document, "paths"), path), method);
    add_parameters(operation, scope);
    if (scope != ON_EXPORT)
        add_body(operation, scope);
    if (scope & option_table[OPTION_OUTPUT].scope)
        add_reply_forms(operation, scope);
}

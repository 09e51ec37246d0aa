#include "api/openapi_outline.h"

// Lets the JSON be written without escapes.
#define JSON(...) #__VA_ARGS__

// clang-format off
const char openapi_outline[] = JSON({
"openapi": "3.1.0",
"info": {
  "title": "Skerry",
  "description": "Connected components and breadth-first search on a Vulkan device."
},
"security": [{}, {"token": []}],
"paths": {
  "/label": {"post": {
    "operationId": "label",
    "summary": "Find the connected components of an image, a volume or a graph",
    "responses": {"200": {"description": "The components, in the form that `output` or Accept picks",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Labelling"}}}}}
  }},
  "/bfs": {"post": {
    "operationId": "bfs",
    "summary": "Find hop distances in a graph, or through an image's foreground",
    "responses": {"200": {"description": "The search, in the form that `output` or Accept picks",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Search"}}}}}
  }},
  "/graphs": {"get": {
    "operationId": "listGraphs",
    "summary": "List the resident graphs",
    "responses": {"200": {"description": "In order of name",
      "content": {"application/json": {"schema": {"type": "object", "required": ["graphs"],
        "properties": {"graphs": {"type": "array", "items": {"$ref": "#/components/schemas/Graph"}}}
      }}}}}
  }},
  "/graphs/{name}": {
    "parameters": [{"name": "name", "in": "path", "required": true,
      "schema": {"type": "string", "pattern": "^[A-Za-z0-9_-][A-Za-z0-9_.-]{0,127}$"}}],
    "put": {
      "operationId": "putGraph",
      "summary": "Keep a graph on the device for repeated queries",
      "responses": {
        "200": {"description": "It replaced a graph of the same name",
          "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Graph"}}}},
        "201": {"description": "It is new",
          "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Graph"}}}}}
    },
    "get": {
      "operationId": "getGraph",
      "summary": "Describe a resident graph",
      "responses": {"200": {"description": "Its size and kind",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Graph"}}}}}
    },
    "delete": {
      "operationId": "deleteGraph",
      "summary": "Delete a resident graph",
      "responses": {"204": {"description": "Deleted. Queries that had begun still finish"}}
    }
  },
  "/algorithms": {"get": {
    "operationId": "listAlgorithms",
    "summary": "List the algorithms and what each supports",
    "responses": {"200": {"description": "The default for each job comes before its alternatives",
      "content": {"application/json": {"schema": {"type": "object", "required": ["algorithms"],
        "properties": {
          "algorithms": {"type": "array", "items": {"$ref": "#/components/schemas/Algorithm"}}}
      }}}}}
  }},
  "/info": {"get": {
    "operationId": "getInfo",
    "summary": "Describe the daemon, its device and its limits",
    "responses": {"200": {"description": "Fixed for the life of the process",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Info"}}}}}
  }},
  "/healthz": {"get": {
    "operationId": "getHealth",
    "summary": "Liveness: fails once the device is lost",
    "security": [],
    "responses": {"200": {"description": "Alive",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Probe"}}}}}
  }},
  "/readyz": {"get": {
    "operationId": "getReadiness",
    "summary": "Readiness: also fails while the daemon is stopping",
    "security": [],
    "responses": {"200": {"description": "Ready",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Probe"}}}}}
  }},
  "/metrics": {"get": {
    "operationId": "getMetrics",
    "summary": "Prometheus metrics",
    "responses": {"200": {"description": "In the text exposition format",
      "content": {"text/plain": {}}}}
  }},
  "/openapi.json": {"get": {
    "operationId": "getOpenApi",
    "summary": "This document",
    "responses": {"200": {"description": "OpenAPI 3.1",
      "content": {"application/json": {"schema": {"type": "object"}}}}}
  }},
  "/": {"get": {
    "operationId": "getPage",
    "summary": "A page to try Skerry on",
    "security": [],
    "responses": {"200": {"description": "The page", "content": {"text/html": {}}}}
  }}
},
"components": {
  "securitySchemes": {"token": {"type": "http", "scheme": "bearer",
    "description": "Needed only if the daemon was started with --token or --token-file."}},
  "headers": {
    "Server-Timing": {"description": "The stages of `timing_ms`.", "schema": {"type": "string"}},
    "Skerry-Summary": {"schema": {"type": "string"},
      "description": "If the body is not JSON: the JSON reply without its arrays."}
  },
  "responses": {"Problem": {
    "description": "An RFC 9457 problem. A 429 or 503 comes with Retry-After.",
    "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
  }},
  "schemas": {
    "Id": {"type": ["integer", "string"]},
    "Ids": {"type": "array", "items": {"$ref": "#/components/schemas/Id"}},
    "Counts": {"type": "array", "items": {"type": "integer", "minimum": 0}},
    "Names": {"type": "array", "items": {"type": "string"}},
    "Integers": {"description": "One for each vertex, or nested in the image's shape.",
      "type": "array",
      "items": {"anyOf": [{"type": "integer"}, {"$ref": "#/components/schemas/Integers"}]}},
    "Coordinates": {"type": "array", "items": {"$ref": "#/components/schemas/Counts"}},
    "JsonInput": {"description": "One input. The route's options may be keys as well.",
      "type": "object",
      "properties": {
        "image": {"type": "array", "description": "Nested rows of numbers."},
        "edges": {"type": "array", "description": "Each is [u, v] or [u, v, weight]."},
        "vertices": {"type": "array", "description": "Ids that may have no edge."},
        "adjacency": {"type": "array", "description": "Each vertex's list of neighbours."},
        "indptr": {"$ref": "#/components/schemas/Counts"},
        "indices": {"$ref": "#/components/schemas/Counts"},
        "nodes": {"type": "array", "description": "As in NetworkX's node-link form."},
        "links": {"type": "array", "description": "As in NetworkX's node-link form."}
      }},
    "Run": {"description": "What the device did.", "type": "object",
      "properties": {
        "device": {"type": "string"},
        "timing_ms": {"type": "object", "additionalProperties": {"type": "number", "minimum": 0},
          "required": ["receive", "decode", "queue", "upload", "compute", "download", "encode",
                       "total"]},
        "warnings": {"$ref": "#/components/schemas/Names"}
      }},
    "Answer": {"description": "What a labelling and a search have in common.",
      "allOf": [{"$ref": "#/components/schemas/Run"}],
      "required": ["algorithm", "iterations", "device", "timing_ms"],
      "properties": {
        "shape": {"$ref": "#/components/schemas/Counts"},
        "num_vertices": {"type": "integer"},
        "num_edges": {"type": "integer"},
        "vertices": {"$ref": "#/components/schemas/Ids",
          "description": "The id at each position, unless the ids are 0 to n - 1."},
        "algorithm": {"type": "string"},
        "iterations": {"type": "integer"},
        "kernels": {"type": "array", "items": {"type": "object",
          "required": ["name", "dispatches", "ms"],
          "properties": {"name": {"type": "string"}, "dispatches": {"type": "integer"},
                         "ms": {"type": "number"}}}},
        "dtype": {"type": "string", "description": "In Skerry-Summary: the one array's type."},
        "first_id": {"type": "integer",
          "description": "In Skerry-Summary: the id at the one array's position 0, unless it is 0."}
      }},
    "Labelling": {"allOf": [{"$ref": "#/components/schemas/Answer"}],
      "required": ["count"], "unevaluatedProperties": false,
      "properties": {
        "count": {"type": "integer"},
        "counts": {"$ref": "#/components/schemas/Counts"},
        "labels": {"$ref": "#/components/schemas/Integers"},
        "stats": {"description": "Columns, with a row for each component.", "type": "object",
          "required": ["size"], "additionalProperties": false,
          "properties": {
            "image": {"$ref": "#/components/schemas/Counts"},
            "size": {"$ref": "#/components/schemas/Counts"},
            "bbox_start": {"$ref": "#/components/schemas/Coordinates"},
            "bbox_stop": {"$ref": "#/components/schemas/Coordinates"},
            "centroid": {"type": "array", "items": {"type": "array", "items": {"type": "number"}}},
            "value": {"type": "array", "items": {"type": "number"}},
            "first_vertex": {"$ref": "#/components/schemas/Ids"}
          }}
      }},
    "Search": {"allOf": [{"$ref": "#/components/schemas/Answer"}],
      "required": ["reached", "depth"], "unevaluatedProperties": false,
      "properties": {
        "reached": {"type": "integer"},
        "depth": {"type": "integer"},
        "distance": {"type": "integer", "description": "To the target, or -1."},
        "directed": {"type": "boolean"},
        "distances": {"$ref": "#/components/schemas/Integers"},
        "predecessors": {"anyOf": [{"$ref": "#/components/schemas/Integers"},
          {"type": "array", "items": {"type": ["integer", "string", "null"]}}]},
        "path": {"anyOf": [{"$ref": "#/components/schemas/Ids"},
                           {"$ref": "#/components/schemas/Coordinates"}]},
        "levels": {"$ref": "#/components/schemas/Counts"}
      }},
    "Graph": {"allOf": [{"$ref": "#/components/schemas/Run"}], "unevaluatedProperties": false,
      "required": ["name", "num_vertices", "num_edges", "directed", "ids", "device_bytes"],
      "properties": {
        "name": {"type": "string"},
        "num_vertices": {"type": "integer"},
        "num_edges": {"type": "integer"},
        "directed": {"type": "boolean"},
        "ids": {"enum": ["integer", "string"]},
        "device_bytes": {"type": "integer"}
      }},
    "Algorithm": {"type": "object", "unevaluatedProperties": false,
      "required": ["name", "route", "input", "default", "summary", "source", "kernels", "options"],
      "properties": {
        "name": {"type": "string"},
        "route": {"enum": ["/label", "/bfs"]},
        "input": {"type": "array", "items": {"enum": ["image", "graph"]}},
        "default": {"type": "boolean"},
        "summary": {"type": "string"},
        "source": {"type": "string"},
        "kernels": {"$ref": "#/components/schemas/Names"},
        "options": {"$ref": "#/components/schemas/Names"},
        "connectivity": {"$ref": "#/components/schemas/Counts"}
      }},
    "Info": {"type": "object", "unevaluatedProperties": false,
      "required": ["version", "device", "software", "driver", "limits", "formats"],
      "properties": {
        "version": {"type": "string"},
        "device": {"type": "string"},
        "device_type": {"enum": ["discrete", "integrated", "virtual", "software", "other"]},
        "software": {"type": "boolean"},
        "driver": {"type": "string"},
        "vulkan": {"type": "string"},
        "subgroup_size": {"type": "integer"},
        "device_memory": {"type": "integer"},
        "limits": {"description": "Each is named for its flag. Sizes are bytes; times, seconds.",
          "type": "object", "additionalProperties": {"type": "number"}},
        "formats": {"type": "object", "required": ["input", "output"],
          "additionalProperties": {"$ref": "#/components/schemas/Names"}}
      }},
    "Probe": {"type": "object", "required": ["status"],
      "properties": {"status": {"type": "string"}}},
    "Problem": {"type": "object", "required": ["status", "title", "code", "detail"],
      "properties": {
        "status": {"type": "integer"},
        "title": {"type": "string"},
        "code": {"type": "string", "description": "Stable, for programs to act on."},
        "detail": {"type": "string"}
      }}
  }
}
});
// clang-format on

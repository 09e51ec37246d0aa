"""Holds /openapi.json against what the daemon really takes and says, and docs/api.md against it."""

import json
import re

import pytest

from daemon import ROOT

jsonschema = pytest.importorskip("jsonschema")

IMAGE = {"image": [[1, 1, 0, 1], [0, 0, 0, 1]]}
NAMED = {"edges": [["b", "a"], ["b", "c"], ["x", "y"]]}
ALL_FIELDS = ["distances", "predecessors", "path", "levels"]
WITH_OPTIONS = [("post", "/label"), ("post", "/bfs"), ("put", "/graphs/{name}"),
                ("post", "/graphs/{name}/edges"), ("post", "/graphs/{name}/remove"),
                ("get", "/graphs/{name}/edges")]

# A request for every operation, and more for those whose replies vary.
EXCHANGES = [
    ("post", "/label", {**IMAGE, "fields": ["labels", "stats"], "mode": "value", "profile": True}),
    ("post", "/label", {"image": [[[1]], [[0]]], "batch": True, "fields": ["stats"]}),
    ("post", "/label", {**NAMED, "fields": ["labels", "stats"], "directed": True}),
    ("post", "/label", {"edges": [[1, 2]], "output": "npy"}),
    ("post", "/label", {**NAMED, "output": "csv"}),
    *[("post", "/label", {**IMAGE, "output": form}) for form in ("raw", "npz", "tiff", "png")],
    *[("post", "/label", {**IMAGE, "output": form}) for form in ("nifti", "runs", "columns")],
    ("post", "/label", {**IMAGE, "connectivity": 6}),
    ("post", "/label", {**IMAGE, "threshold": "otsu", "fill_holes": True, "max_size": 9,
                        "measure": ["intensity", "shape"], "spacing": [1, 2],
                        "fields": ["stats", "cleaned"]}),
    ("post", "/label", {"image": [[[1, 2]], [[0, 3]]], "batch": True, "threshold": "otsu"}),
    ("post", "/label", {"image": [[[1, 2]], [[0, 3]]], "mode": "given", "measure": ["shape"],
                        "fields": ["stats", "contacts"]}),
    ("post", "/label", {"edges": [["a", "b", 0.7]], "min_weight": [0.5, 0.9],
                        "fields": ["labels", "representatives", "stats"]}),
    ("post", "/label", {**NAMED, "directed": True, "connection": "strong", "min_size": 2,
                        "fields": ["representatives"]}),
    ("post", "/bfs", {**IMAGE, "source": [0, 0], "threshold": "otsu", "fields": ["visited"]}),
    ("post", "/bfs", {**NAMED, "source": ["a", "x"], "target": "c", "separately": True,
                      "direction": "both", "fields": ["visited", "path"]}),
    ("post", "/bfs", {**NAMED, "source": ["a"], "target": "c", "fields": ALL_FIELDS}),
    ("post", "/bfs", {**IMAGE, "source": [0, 0], "target": [0, 1], "fields": ALL_FIELDS}),
    ("put", "/graphs/{name}", NAMED),
    ("put", "/graphs/{name}", {**NAMED, "directed": True}),
    ("post", "/graphs/{name}/edges", {"edges": [["c", "x"]]}),
    ("post", "/graphs/{name}/remove", {"vertices": ["y", "z"], "skip_missing": True}),
    ("post", "/label", {"graph": "described"}),
    ("get", "/graphs/{name}/edges", None),
    ("get", "/graphs/{name}", None),
    ("get", "/graphs", None),
    ("delete", "/graphs/{name}", None),
    ("delete", "/graphs/{name}", None),
    *[("get", path, None) for path in
      ("/algorithms", "/info", "/healthz", "/readyz", "/metrics", "/openapi.json", "/")],
]


@pytest.fixture(scope="module")
def document(skerry):
    return skerry.get("/openapi.json").json()


def validate(document, schema, instance):
    jsonschema.Draft202012Validator({**schema, "components": document["components"]}).validate(
        instance)


def follow(document, reference):
    for key in reference.split("/")[1:]:
        document = document[key]
    return document


def parameters(document, method, path):
    return {entry["name"]: entry for entry in document["paths"][path][method]["parameters"]}


def test_the_document_is_sound(document):
    assert document["openapi"] == "3.1.0" and document["servers"][0]["url"] == "/"
    for reference in re.findall(r'"\$ref": "([^"]+)"', json.dumps(document)):
        assert follow(document, reference)
    schemas = list(document["components"]["schemas"].values())
    schemas += [entry["schema"] for operation in WITH_OPTIONS
                for entry in parameters(document, *operation).values()]
    for schema in schemas:
        jsonschema.Draft202012Validator.check_schema(schema)
    assert {(method, path) for path, item in document["paths"].items() for method in item
            if method != "parameters"} == {exchange[:2] for exchange in EXCHANGES}


def test_real_exchanges_fit_it(skerry, document):
    statuses = set()
    for method, path, body in EXCHANGES:
        operation = document["paths"][path][method]
        if body:
            validate(document, operation["requestBody"]["content"]["application/json"]["schema"],
                     body)
        reply = skerry.request(method.upper(), path.format(name="described"), body)
        statuses.add(reply.status)
        response = operation["responses"][str(reply.status) if reply.status < 400 else "default"]
        if "$ref" in response:
            response = follow(document, response["$ref"])
        if reply.status == 204:
            assert not reply.body and "content" not in response
            continue
        described = response["content"][reply.headers.get_content_type()]
        if "schema" in described:
            validate(document, described["schema"], json.loads(reply.body))
        if "Skerry-Summary" in reply.headers:
            validate(document, response["content"]["application/json"]["schema"], reply.summary())
    assert statuses == {200, 201, 204, 404, 422}


def test_the_schemas_can_fail(skerry, document):
    reply = skerry.label(IMAGE).json()
    for change in ({"surprise": 1}, {"labels": [[0.5]]}, {"timing_ms": {}}):
        with pytest.raises(jsonschema.ValidationError):
            validate(document, {"$ref": "#/components/schemas/Labelling"}, {**reply, **change})


def values_allowed(name, schema):
    schema = schema.get("anyOf", [schema])[0]
    if "enum" in schema.get("items", schema):
        return schema.get("items", schema)["enum"]
    by_type = {"boolean": [True, False], "integer": [schema.get("minimum"), 7], "number": [0.5],
               "array": [(2, 3)], "string": ["y" if name in ("periodic", "clear_border") else "a"]}
    return by_type[schema["type"]]


@pytest.mark.parametrize("method, path", WITH_OPTIONS)
def test_each_route_takes_the_options_listed_for_it(skerry, document, method, path):
    """With no body, a request whose options are in order gets as far as looking for its input."""
    listed = parameters(document, method, path)
    for operation in WITH_OPTIONS:
        for name, entry in parameters(document, *operation).items():
            for value in values_allowed(name, entry["schema"]):
                reply = skerry.request(method.upper(), path.format(name="g"), **{name: value})
                if name in listed or value == "auto":
                    assert json.loads(reply.body)["code"] in ("malformed", "no_such_graph"), name
                else:
                    assert f"`{name}` does not apply" in reply.problem(422)


def test_info_and_algorithms_agree_with_it(skerry, document):
    label = parameters(document, "post", "/label")
    formats = skerry.get("/info").json()["formats"]
    assert label["format"]["schema"]["enum"] == ["auto"] + formats["input"]
    assert label["output"]["schema"]["enum"] == formats["output"]
    algorithms = skerry.get("/algorithms").json()["algorithms"]
    assert [entry["name"] for entry in algorithms if entry["default"]] == \
        ["runs", "union-find", "contract", "adaptive"]
    for entry in algorithms:
        listed = parameters(document, "post", entry["route"])
        assert entry["name"] in listed["algorithm"]["schema"]["enum"]
        assert set(entry["options"]) < set(listed)


def test_the_reference_names_every_option_and_code(document):
    reference = (ROOT / "docs" / "api.md").read_text()
    names = {name for operation in WITH_OPTIONS for name in parameters(document, *operation)}
    codes = document["components"]["schemas"]["Problem"]["properties"]["code"]["enum"]
    assert [word for word in [*names, *codes] if f"`{word}`" not in reference] == []

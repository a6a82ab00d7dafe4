#include "http/openapi.hpp"

#include "policy/yaml.hpp"
#include "querygate/gate.hpp"

namespace querygate::http {
namespace {

/// Paths without a leading slash go under the prefix. `x-shared` only holds anchors, and is not published.
constexpr std::string_view openapi_yaml = R"yaml(
x-shared:
  - &refusal {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
  - &retry {Retry-After: {description: Seconds to wait., required: true, schema: {type: integer}}}
  - &transport
    "400": {description: The request is malformed., content: *refusal}
    "403": {description: "The origin, the host or the caller is not allowed.", content: *refusal}
    "408": {description: The request took too long to arrive., content: *refusal}
    "413": {description: The body is too large., content: *refusal}
    "431": {description: The headers are too large., content: *refusal}
    "503": {description: "At capacity, or a database or the audit file failed.", headers: *retry, content: *refusal}
  - &guarded
    <<: *transport
    "401":
      description: The credential is missing or not valid.
      headers: {WWW-Authenticate: {required: true, schema: {type: string}}}
      content: *refusal
    "429": {description: The caller is over a limit., headers: *retry, content: *refusal}
  - &named
    <<: *guarded
    "404": {description: "Absent, hidden from this caller or not on offer; all look the same.", content: *refusal}
  - &planned
    <<: *named
    "422": {description: The plan is refused. Every error is listed., content: *refusal}
    "504": {description: The statement was stopped at the timeout., content: *refusal}
  - &etag {ETag: {required: true, schema: {type: string}}}
  - &unchanged {description: The tag in If-None-Match is still current., headers: *etag}
  - &if_none_match {name: If-None-Match, in: header, schema: {type: string}}
  - &resource {name: resource, in: path, required: true, schema: {type: string, pattern: "^[^/.]{1,128}$"}}
  - &prompt
    name: Querygate-Prompt
    in: header
    description: The user's question, as percent-encoded UTF-8, for the audit record.
    schema: {type: string}
  - &trace
    name: traceparent
    in: header
    description: W3C trace context, for the audit record. One that is malformed is ignored.
    schema: {type: string}
  - &blank {$ref: "#/components/schemas/Blank"}
  - &encoded {$ref: "#/components/schemas/Encoded"}
  - &clause {anyOf: [{type: [array, object]}, *encoded, *blank]}
  - &plan
    required: true
    content:
      application/json:
        schema: {anyOf: [{$ref: "#/components/schemas/Plan"}, *encoded]}
        example: {select: [[count]]}
  - &file
    description: The whole result, in chunks. An export that fails later breaks off before the last chunk.
    headers: {Content-Disposition: {required: true, schema: {type: string}}}
    content:
      text/csv: {schema: {type: string}}
      application/jsonl: {}
      application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
  - &healthy
    description: All is well.
    content: {application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}}

openapi: 3.1.0
info:
  title: querygate
  description: Runs query plans within a policy and the caller's scope. Each response has an X-Request-Id.
paths:
  "{resource}/query":
    post:
      operationId: query
      summary: Run a plan
      parameters: [*resource, *prompt, *trace]
      requestBody: *plan
      responses: &answered
        <<: *planned
        "200":
          description: The rows, as JSON or as CSV by Accept.
          headers:
            Querygate-Truncated: {description: With CSV only., schema: {type: boolean}}
            Querygate-Next-Cursor: {description: With CSV only., schema: {type: string}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Answer"}}
            text/csv: {schema: {type: string}}
  "{resource}/validate":
    post:
      operationId: validate
      summary: Check a plan without running it
      parameters: [*resource, *prompt, *trace]
      requestBody: *plan
      responses:
        <<: *planned
        "200":
          description: The plan is valid.
          content: {application/json: {schema: {type: object, required: [valid], properties: {valid: {const: true}}}}}
  "{resource}/export":
    post:
      operationId: export
      summary: Stream a plan's whole result as a file
      parameters:
        - *resource
        - &format {name: format, in: query, description: "By default Accept decides, or else it is csv.", schema: {type: string, enum: [csv, jsonl, xlsx]}}
        - *prompt
        - *trace
      requestBody: *plan
      responses: {<<: *planned, "200": *file}
  query:
    post:
      operationId: queryAny
      summary: Run a plan that names its own resource, which may be one of its steps
      parameters: [*prompt, *trace]
      requestBody: *plan
      responses: *answered
  export:
    post:
      operationId: exportAny
      summary: Stream the whole result of such a plan
      parameters: [*format, *prompt, *trace]
      requestBody: *plan
      responses: {<<: *planned, "200": *file}
  "exports/{link}":
    get:
      operationId: download
      summary: Download what the export tool gave a link to
      parameters: [{name: link, in: path, required: true, schema: {type: string, pattern: "^[A-Za-z0-9_-]{12,7000}$"}}]
      responses:
        <<: *planned
        "200": *file
        "410": {description: The link has expired., content: *refusal}
  "{resource}/contract":
    get:
      operationId: contract
      summary: What this caller's agent is told about a resource
      parameters: [*resource, *if_none_match]
      responses:
        <<: *named
        "304": *unchanged
        "200":
          description: The dictionary, and the JSON Schema of this caller's plans.
          headers: *etag
          content:
            application/json:
              schema:
                type: object
                required: [resource, dictionary, schema, fingerprint]
                properties:
                  resource: {type: string}
                  dictionary: {type: string}
                  schema: {type: object}
                  fingerprint: {type: string}
  resources:
    get:
      operationId: resources
      summary: The resources that this caller can query
      parameters: [*if_none_match]
      responses:
        <<: *guarded
        "304": *unchanged
        "200":
          description: In the policy's order.
          headers: *etag
          content:
            application/json:
              schema:
                type: object
                required: [resources]
                properties:
                  resources:
                    type: array
                    items:
                      type: object
                      required: [name, description]
                      properties: {name: {type: string}, description: {type: string}}
  tools:
    get:
      operationId: tools
      summary: This caller's tool definitions
      parameters:
        - {name: for, in: query, schema: {type: string, enum: [mcp, openai, anthropic, gemini, openai-responses], default: mcp}}
        - {name: strict, in: query, schema: {type: boolean, default: false}}
        - *if_none_match
      responses:
        <<: *guarded
        "304": *unchanged
        "200":
          description: In the provider's format.
          headers: *etag
          content:
            application/json:
              schema:
                type: object
                required: [tools]
                properties: {tools: {type: array, items: {type: object}}, instructions: {type: string}}
  "tools/{tool}/call":
    post:
      operationId: call
      summary: Call a tool
      description: Whatever the status, the body is what goes back to the model.
      parameters: [{name: tool, in: path, required: true, schema: {type: string, minLength: 1}}, *prompt, *trace]
      requestBody:
        description: The tool's arguments.
        content: {application/json: {schema: {anyOf: [{type: [object, "null"]}, *encoded]}}}
      responses:
        <<: *planned
        "200":
          description: Rows as JSON, or a dictionary as text.
          content: {application/json: {schema: {type: object}}, text/plain: {schema: {type: string}}}
  /healthz:
    get:
      operationId: health
      summary: Whether the process answers
      security: []
      responses: {<<: *transport, "200": *healthy}
  /readyz:
    get:
      operationId: readiness
      summary: Whether the databases answer and the audit file can be written
      security: []
      responses:
        <<: *transport
        "200":
          description: It is ready. If parts of the policy do not fit the schema, degraded counts them.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties: {status: {enum: [ok, degraded]}, degraded: {type: integer}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A JWT or an API key.}
    key: {type: apiKey, in: header, name: X-API-Key}
  schemas:
    Plan:
      type: object
      description: >-
        The commonest clauses. The names and clauses that a caller may use are in the resource's contract, so a plan
        that fits this outline can still be refused with 422. The resource in the URL replaces one given here.
      properties:
        select: *clause
        filters: *clause
        group_by: *clause
        having: *clause
        sort: *clause
        limit: {anyOf: [{type: integer, minimum: 1}, *blank]}
    Blank:
      description: The same as leaving the key out.
      enum: [null, "", [], {}]
    Encoded:
      description: A list or an object as JSON text.
      type: string
    Answer:
      type: object
      required: [resource, columns, rows, row_count, truncated]
      properties:
        resource: {type: [string, "null"]}
        columns:
          type: object
          additionalProperties:
            type: object
            properties: {type: {type: string}, unit: {type: string}, description: {type: string}, per: {type: string}}
        rows: {type: array, items: {type: object}}
        row_count: {type: integer, minimum: 0}
        truncated: {type: boolean}
        next_cursor: {type: string}
    Refusal:
      type: object
      required: [error, message]
      properties:
        error: {type: string}
        message: {type: string}
        request_id: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [path, code, message]
            properties: {path: {type: string}, code: {type: string}, message: {type: string}, did_you_mean: {type: string}}
)yaml";

}  // namespace

Json openapi_document(const ServerSettings& server, bool authenticates) {
  static const Json outline = [] {
    Json parsed = *parse_yaml(std::string(openapi_yaml));
    parsed.erase("x-shared");
    return parsed;
  }();
  Json document = outline;
  Json info = outline["info"];
  document.set("info", info.set("version", version()));
  Json paths = outline["paths"];
  for (Json::Member& path : paths.edit_members()) {
    if (!path.key.starts_with('/')) path.key = "/" + server.prefix + "/" + path.key;
  }
  document.set("paths", std::move(paths));
  if (!server.public_url.empty()) document.set("servers", Json::array({Json::object({{"url", server.public_url}})}));
  if (authenticates) {
    document.set("security",
                 Json::array({Json::object({{"bearer", Json::array()}}), Json::object({{"key", Json::array()}})}));
  }
  return document;
}

}  // namespace querygate::http

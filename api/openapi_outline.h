// The parts of the OpenAPI document that no table gives, as JSON. api/openapi.c adds the rest.
#pragma once

extern const char openapi_outline[];

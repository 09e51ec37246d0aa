// What a file may be wrapped in. Each call replaces `body` with what was inside it, which lies in
// the body itself or in the arena. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

// These stop as soon as the output passes max_body.
bool unpack_gzip(struct decoding *decoding, struct bytes *body);
bool unpack_zstd(struct decoding *decoding, struct bytes *body);

// Takes the boundary from decoding->content_type. Sets decoding->parts, and `body` to the
// one other part, which has no `data` if there is none.
bool unpack_multipart(struct decoding *decoding, struct bytes *body);

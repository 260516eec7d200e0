#pragma once

#include <functional>
#include <span>

#include "study/scenario_file/json_text.hpp"

namespace jvmsim::playground {

/// The page, as the engine sees it.
struct Page {
    std::function<void(const Json& reply)> post;
    /// Reads on in one of the request's files. Zero is the end.
    std::function<std::size_t(std::size_t file, std::span<char> buffer)> read;
};

/// Answers a request with replies, of which the last is marked. protocol.ts describes both.
void answer(const Json& request, const Page& page);

}  // namespace jvmsim::playground

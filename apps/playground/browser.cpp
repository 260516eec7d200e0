// The engine's edge: worker.ts calls `answer_request`, and provides the functions that these call.

#include <emscripten.h>

#include <nlohmann/json.hpp>

#include "apps/playground/answers.hpp"

// clang-format off
EM_JS(void, read_request, (char* buffer), { Module.readRequest(buffer); });
EM_JS(std::size_t, read_file, (std::size_t file, char* buffer, std::size_t size), { return Module.readFile(file, buffer, size); });
EM_JS(void, post_reply, (const char* text, std::size_t size), { Module.postReply(text, size); });
// clang-format on

extern "C" EMSCRIPTEN_KEEPALIVE void answer_request(std::size_t size) {
    using jvmsim::Json;
    std::string request(size, '\0');
    read_request(request.data());
    const auto post = [](const Json& reply) {
        const std::string text = reply.dump(-1, ' ', false, Json::error_handler_t::replace);
        post_reply(text.data(), text.size());
    };
    const auto read = [](std::size_t file, std::span<char> buffer) {
        return read_file(file, buffer.data(), buffer.size());
    };
    jvmsim::playground::answer(Json::parse(request), {post, read});
}

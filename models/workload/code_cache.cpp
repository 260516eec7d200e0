#include "models/workload/code_cache.hpp"

namespace jvmsim {
namespace {

constexpr double sweeper_threshold = 0.15;

}  // namespace

CodeCache::CodeCache(const Vm& vm, Bytes used)
    : vm_(vm), reserved_(vm.flags.integer("ReservedCodeCacheSize")), used_(std::min(used, reserved_)) {}

Bytes CodeCache::room() const {
    if (!vm_.jdk.code_cache_asks_for_gc || has_asked_ || used_ >= reserved_) return unlimited;
    // Beyond 15%, the growth allowed is 15% of what is then still free.
    const Bytes plain = used_after_unloading_ + scaled(reserved_, sweeper_threshold);
    return std::max<Bytes>(scaled(plain, 1 / (1 + sweeper_threshold)), scaled(reserved_, sweeper_threshold)) - used_;
}

void CodeCache::add(Bytes size, Collector& collector) {
    const bool asks = size > room();
    const Bytes taken = std::min(size, reserved_ - used_);
    used_ += taken;
    refused_ += size - taken;
    if (!asks) return;
    has_asked_ = true;
    if (!collector.request_unloading_cycle(cause::code_cache)) collector.collect_fully(cause::code_cache, false);
}

void CodeCache::go_cold(Bytes size) {
    const Bytes never_compiled = std::min(size, refused_);
    refused_ -= never_compiled;
    cold_ += size - never_compiled;
    if (!vm_.jdk.code_cache_asks_for_gc) unload();
}

void CodeCache::unload() {
    used_after_unloading_ = used_ -= std::exchange(cold_, 0);
    has_asked_ = false;
}

}  // namespace jvmsim

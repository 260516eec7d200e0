#include "apps/native/this_machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

namespace jvmsim {
namespace {

/// The nth number in a cgroup file. "max", -1 and a missing file all mean that there is no limit.
Count limit_in(const char* path, int nth = 1) {
    std::ifstream file(path);
    Count value = 0;
    for (int i = 0; i < nth; ++i) file >> value;
    return file && value > 0 ? std::min(value, unlimited) : unlimited;
}

Count cpu_quota(Count quota, Count period) { return quota == unlimited ? unlimited : divide_up(quota, period); }

}  // namespace

int available_cpus() {
    const Count v2 = cpu_quota(limit_in("/sys/fs/cgroup/cpu.max"), limit_in("/sys/fs/cgroup/cpu.max", 2));
    const Count v1 =
        cpu_quota(limit_in("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"), limit_in("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
    return static_cast<int>(std::max<Count>(std::min({Count{std::thread::hardware_concurrency()}, v1, v2}), 1));
}

Bytes available_memory() {
    return std::min({Bytes{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE), limit_in("/sys/fs/cgroup/memory.max"),
                     limit_in("/sys/fs/cgroup/memory/memory.limit_in_bytes")});
}

}  // namespace jvmsim

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jvmsim {

enum class CollectorKind : std::uint8_t { serial, parallel, cms, g1, zgc, shenandoah };

struct CollectorName {
    CollectorKind kind;
    std::string_view name;
    std::string_view title;
    std::string_view flag;
};

inline constexpr std::array<CollectorName, 6> collector_names{{
    {CollectorKind::serial, "serial", "Serial", "UseSerialGC"},
    {CollectorKind::parallel, "parallel", "Parallel", "UseParallelGC"},
    {CollectorKind::cms, "cms", "ParNew with CMS", "UseConcMarkSweepGC"},
    {CollectorKind::g1, "g1", "G1", "UseG1GC"},
    {CollectorKind::zgc, "zgc", "ZGC", "UseZGC"},
    {CollectorKind::shenandoah, "shenandoah", "Shenandoah", "UseShenandoahGC"},
}};

constexpr const CollectorName& names_of(CollectorKind kind) { return collector_names[static_cast<std::size_t>(kind)]; }

}  // namespace jvmsim

#include "models/collectors/cms.hpp"
#include "models/collectors/g1/g1.hpp"
#include "models/collectors/parallel.hpp"
#include "models/collectors/shenandoah.hpp"
#include "models/collectors/zgc.hpp"

namespace jvmsim {

std::unique_ptr<Collector> make_collector(CollectorKind kind, const Collector::Context& context) {
    switch (kind) {
        case CollectorKind::serial: break;
        case CollectorKind::parallel: return std::make_unique<Parallel>(context);
        case CollectorKind::cms: return std::make_unique<Cms>(context);
        case CollectorKind::g1: return std::make_unique<g1::G1>(context);
        case CollectorKind::zgc: return std::make_unique<Zgc>(context);
        case CollectorKind::shenandoah: return std::make_unique<Shenandoah>(context);
    }
    return std::make_unique<Serial>(context);
}

}  // namespace jvmsim

#include "sim/random.hpp"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <cmath>

namespace jvmsim {

double Random::uniform() {
    // The unmixed state steps by the golden ratio, which is the most even sequence there is.
    const result_type mixed = (*this)();
    return (static_cast<double>((even_ ? state_ : mixed) >> 12U) + 0.5) * 0x1p-52;
}

double Random::exponential() {
    return even_ ? -std::log(uniform()) : boost::random::exponential_distribution<double>()(*this);
}

Count Random::geometric(double chance) { return whole(exponential() / -std::log1p(-chance)); }

Count Random::binomial(Count trials, double chance) {
    return boost::random::binomial_distribution<Count>(trials, chance)(*this);
}

}  // namespace jvmsim

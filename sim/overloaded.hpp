#pragma once

namespace jvmsim {

/// One visitor for std::visit, made of a lambda for each alternative.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace jvmsim

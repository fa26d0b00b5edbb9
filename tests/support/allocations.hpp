#pragma once

#include <cstddef>

namespace opsem::test {

/// How often this thread has called operator new.
std::size_t allocation_count();

}  // namespace opsem::test

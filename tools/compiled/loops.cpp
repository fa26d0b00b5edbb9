// The catalog's inner loops. Compiled once for each instruction set, with OPSEM_LOOPS naming the export.
#include "loops.hpp"

#include "rules.hpp"

namespace opsem::compiled {

const Loops OPSEM_LOOPS = {detail::simd::path_name, &detail::find_loop<detail::listed::Rules, dtypes::all>};

}  // namespace opsem::compiled

// The one loop that gains from a dot-product instruction, which is all that such an instruction set adds.
#include "opsem/kernels/convolve.hpp"

#include "loops.hpp"

namespace opsem::compiled {

const Loops dot_loops = {OPSEM_DOT_ISA, &detail::find_loop<detail::RuleList<rules::Accumulate>, dtypes::all>};

}  // namespace opsem::compiled

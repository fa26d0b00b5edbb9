// A rule: a constexpr function that needs only the standard library.
#include "opsem/rules/broadcast.hpp"
#include "opsem/rules/divide.hpp"

static_assert(opsem::trunc_div(-3, 2) == -1 && opsem::floor_div(-3, 2) == -2);
static_assert(opsem::broadcast_paddle({2, 3, 4, 5}, {3, 4}, 1).y == opsem::Shape{1, 3, 4, 1});

int main() { return 0; }

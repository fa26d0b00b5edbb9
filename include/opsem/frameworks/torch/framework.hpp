// What PyTorch's declarations share. They describe it on the CPU.
#pragma once

#include "opsem/op/declaration.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

using namespace vocabulary;

inline constexpr Framework framework = {"torch", "cpu"};
inline constexpr auto releases = recorded("2.10.0");

}  // namespace detail::torch
OPSEM_END_NAMESPACE

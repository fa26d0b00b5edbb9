// The targets that opsem knows.
#pragma once

#include <string>
#include <string_view>

#include "opsem/convert/targets/bm1684x.hpp"
#include "opsem/convert/targets/cv18xx.hpp"
#include "opsem/convert/targets/onnx.hpp"
#include "opsem/convert/targets/tflite.hpp"

OPSEM_BEGIN_NAMESPACE

inline Result<Target> find_target(std::string_view name) {
  std::string names;
  for (const Target& target : {targets::bm1684x(), targets::cv18xx(), targets::tflite(), targets::onnx()}) {
    if (target.name == name) return target;
    detail::append_item(names, target.name);
  }
  return unsupported("opsem knows no target ", detail::Quoted{name}, "; the targets are ", names);
}

OPSEM_END_NAMESPACE

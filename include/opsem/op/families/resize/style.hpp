// The options of options.hpp that hold for one request to resize.
#pragma once

#include "opsem/op/families/resize/call.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct ResizeStyle {
  ResizeStyle(const Meaning& meaning, const ResizeCall& call)
      : filter(meaning.option<ResizeFilter>(call.context)),
        mode(meaning.option<CoordinateMode>(call.context)),
        rounding(meaning.option<NearestRounding>(call.context)),
        arithmetic(meaning.option<CoordinateArithmetic>(call.context)),
        window(meaning.option<ResizeWindow>(call.context)),
        edge(meaning.option<ResizeEdge>(call.context)),
        zero_weights(meaning.option<ZeroWeights>(call.context)),
        shortcut(meaning.option<ResizeShortcut>(call.context)),
        integers(meaning.option<ResizedIntegers>(call.context)),
        storage(meaning.option<ResizeStorage>(call.context)),
        cubic_a(filter == ResizeFilter::cubic_of_minus_half ? -0.5 : call.cubic_a),
        scales_triangle(call.antialias && (window == ResizeWindow::eager_triangle ||
                                           includes(call.context.situation, ResizeFact::shrinks))) {}

  bool in_float64() const {
    return arithmetic == CoordinateArithmetic::exact ||
           arithmetic == CoordinateArithmetic::by_fused_float64_step;
  }
  int radius() const { return filter == ResizeFilter::linear ? 1 : 2; }

  ResizeFilter filter;
  CoordinateMode mode;
  NearestRounding rounding;
  CoordinateArithmetic arithmetic;
  ResizeWindow window;
  ResizeEdge edge;
  ZeroWeights zero_weights;
  ResizeShortcut shortcut;
  ResizedIntegers integers;
  ResizeStorage storage;
  double cubic_a;
  bool scales_triangle;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// What all the patterns of one lowering share.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include "opsem/convert/lower/constants.hpp"
#include "opsem/convert/lower/draft.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The transposition that moves the channels there, from the other place.
inline Shape channel_order(int rank, Channels to) {
  Shape order = {0};
  if (to == Channels::first) order.push_back(rank - 1);
  for (int axis = 1; axis < rank - 1; ++axis) order.push_back(to == Channels::first ? axis : axis + 1);
  if (to == Channels::last) order.push_back(1);
  return order;
}

inline Status check_range(const std::string& name, const RealRange& range) {
  if (range.is_usable()) return {};
  const bool is_empty = range.min > range.max || range.magnitude() < 1;
  return invalid("the range of ", Quoted{name}, " is [", range.min, ", ", range.max,
                 "]; int8 needs one that is ",
                 is_empty && !std::isnan(range.min + range.max) ? "not empty" : "finite");
}

struct PatternOutcome {
  Status status;
  bool is_finished = false;
  DType fallback = DType::none;
  std::string reason;
};

struct LoweringJob {
  LoweringJob(const Graph& source, const NamedTypes& source_types, const Target& to, FindOperator finder)
      : target(to), find(finder), types(source_types), draft(source_types) {
    for (const Constant& constant : source.constants) constants[constant.name] = constant.value;
  }

  TensorType source_type(const std::string& name) const {
    const auto found = types.find(name);
    return found != types.end() ? found->second : TensorType();
  }

  /// Null for a constant or an omitted input.
  const ValueForm* computed_form(const std::string& name) const {
    const auto found = draft.forms.find(name);
    const bool has_one = constants.count(name) == 0 && found != draft.forms.end() && !found->second.empty();
    return has_one ? &found->second.front() : nullptr;
  }

  Result<RealRange> range_of(const std::string& name) const {
    if (const auto constant = constants.find(name); constant != constants.end()) {
      const RealRange range = opsem::range_of(reals_of(constant->second));
      if (range.is_usable()) return range;
      if (range.magnitude() < 1) return RealRange{0, 1};  // any scale stores zeros
      return invalid("the constant ", Quoted{name}, " needs finite values to be quantized");
    }
    if (const auto fault = faults.find(name); fault != faults.end()) return fault->second;
    const auto found = ranges.find(name);
    if (found == ranges.end()) return invalid("int8 needs a calibration entry for ", Quoted{name});
    const Status status = check_range(name, found->second);
    return {RealRange(found->second), status};
  }

  /// A bad entry is kept from the target's rules, and reported by the first operator that needs it.
  void set_ranges(const Graph& source, const Calibration& calibration) {
    Calibration usable;
    for (const auto& [name, entry] : calibration) {
      Status status = check_range(name, {entry.min, entry.max});
      if (status && !RealRange{0, entry.threshold}.is_usable())
        status = invalid("the threshold of ", Quoted{name}, " is ", entry.threshold,
                         "; int8 needs a positive, finite one");
      if (status) usable.emplace(name, entry);
      if (!status) faults.emplace(name, status);
    }
    ranges = target.ranges(source, usable, asymmetric);
    untied_ranges = target.untied_ranges(source, usable, asymmetric);
  }

  /// Catches a pattern or a cast that gives another value than it claims to.
  Status check_result(const std::string& name, const ValueForm& form) const {
    const TensorType actual = draft.type_of(form.name);
    if (actual.omitted()) return invalid("the result ", Quoted{form.name}, " is undefined");
    Shape shape = source_type(name).shape;
    if (form.channels == Channels::last) shape = permuted(shape, channel_order(shape.rank(), Channels::last));
    if (actual.dtype == form.type.dtype && (actual.shape == shape || !shape.is_static())) return {};
    return unsupported(target.name, " gives ", to_string(actual), " for ", Quoted{name}, ", which needs ",
                       form.type.dtype, shape);
  }

  const Target& target;
  FindOperator find;
  const NamedTypes& types;
  NamedTensors constants;
  RealRanges ranges;
  RealRanges untied_ranges;
  std::map<std::string, Status> faults;
  bool asymmetric = false;
  Draft draft;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// Maximum and average pooling of a tensor without scales, over sliding, global or adaptive windows.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "opsem/op/families/pooling/tiles.hpp"
#include "opsem/op/families/row_major_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class PoolRun : public RowMajorRun {
 public:
  PoolShape shape;
  std::int64_t output_count = 0;
  DType working = DType::none;
  PoolReduction reduction = {};
  Averaging averaging;
  PoolScanning scanning;
  bool has_indices = false;
  PoolIndexing indexing;

 private:
  Status compute(const Operands& operands, const RunOptions& options) const override {
    if (output_count == 0) return {};
    std::int64_t open = 0;
    if (reduction == PoolReduction::maximum) {
      visit_dtype<dtypes::wide_floats | dtypes::int64 | dtypes::uint64>(
          working, [&](auto tag) { open = maximum<typename decltype(tag)::type>(operands, options); });
    } else {
      visit_dtype<dtypes::wide_floats | dtypes::int64>(
          working, [&](auto tag) { open = average<typename decltype(tag)::type>(operands, options); });
    }
    if (open == 0) return {};
    return unspecified(
        has_indices ? 2 * open : open, open, " of ", output_count,
        " windows have no stable result: they hold nothing, or values that have no one maximum");
  }

  template <class T>
  std::int64_t maximum(const Operands& operands, const RunOptions& options) const {
    const MaximumPooler<T> pool = {shape,
                                   indexing,
                                   scanning,
                                   static_cast<const T*>(operands.inputs[0]),
                                   static_cast<T*>(operands.outputs[0]),
                                   static_cast<std::int64_t*>(operands.outputs[1]),
                                   {mask_of(options, 0), has_indices ? mask_of(options, 1) : nullptr}};
    return pool.run(options.parallel_for);
  }

  template <class T>
  std::int64_t average(const Operands& operands, const RunOptions& options) const {
    const AveragePooler<T> pool = {shape, averaging, static_cast<const T*>(operands.inputs[0]),
                                   static_cast<T*>(operands.outputs[0]), mask_of(options, 0)};
    return pool.run(options.parallel_for);
  }
};

}  // namespace detail

namespace families {

/// A declaration gives `accepts`, the options of pooling/options.hpp and window_lists.hpp, and for int32
/// indices `produces`. Its gates refuse what the framework does; a kernel, stride or dilation below 1 that
/// passes them is unsupported.
class Pool {
 public:
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    const bool needs_double = (operands & (dtypes::int32 | dtypes::uint32)) != DTypeSet{};
    return dtypes::float32 | dtypes::int64 | (needs_double ? dtypes::float64 : DTypeSet{});
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const DType dtype = inputs[0].dtype;
    const auto geometry = detail::PoolGeometryReader(meaning, inputs[0]).read();
    const detail::Context context = geometry ? geometry->context : detail::Context{dtype, dtype};
    const Status status = detail::check_type(dtype, meaning.types(vocabulary::accepts, context), "x");
    if (!status || !geometry) return status.and_also(geometry.status());

    detail::Inference inference = {{{dtype, geometry->output}}};
    inference.other_flops = geometry->reads;
    const auto indices = meaning.option<PoolIndices>(context);
    const bool has_narrow_indices = meaning.types(vocabulary::produces, context) == dtypes::int32;
    if (indices != PoolIndices::none)
      inference.outputs.push_back({has_narrow_indices ? DType::int32 : DType::int64, geometry->output});
    if (const AttributeValue* axis = meaning.attribute("axis");
        axis != nullptr && geometry->output.has_rank()) {
      if (const auto found = detail::resolve_axis(axis->integers()[0], geometry->output); !found)
        return found.status();
    }
    if (meaning.option<PoolReduction>(context) == PoolReduction::average && contains(dtypes::floats, dtype))
      inference.summation = summation(meaning, *geometry);
    return inference;
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_run(meaning, *detail::PoolGeometryReader(meaning, inputs[0]).read(), inputs,
                       infer(meaning, inputs)->outputs, loops);
  }

  /// Indices count positions in the whole input, so a tile has none.
  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    LocalForm form = detail::PoolTiles(meaning, inputs[0]).form();
    form.prepare = [](const detail::Meaning& same, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) {
      const detail::PoolGeometry geometry = detail::PoolTiles(same, whole[0]).on(tile);
      return prepare_run(same, geometry, cropped(whole, tile), {{whole[0].dtype, geometry.output}}, loops);
    };
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_run(const detail::Meaning& meaning,
                                                      const detail::PoolGeometry& geometry,
                                                      Span<TensorType> inputs, const TensorTypes& outputs,
                                                      LoopSource loops) {
    const detail::Context& context = geometry.context;
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<detail::PoolRun>();
    run->shape = geometry.shape;
    run->output_count = element_count(geometry.output).value_or(0);
    run->working = working_type(meaning, context);
    run->reduction = meaning.option<PoolReduction>(context);
    run->averaging = averaging(meaning, context);
    run->scanning = scanning(meaning, context);
    run->has_indices = outputs.size() > 1;
    run->add_input(assembler, inputs, 0, run->working);
    run->add_output(assembler, outputs[0], run->working);
    if (run->has_indices) {
      run->indexing = indexing(meaning, geometry, inputs[0].shape);
      run->add_output(assembler, outputs[1], DType::int64);
    }
    return run->regions.status() ? assembler.finish(run, context) : run->regions.status();
  }

  /// The narrowest of the kernels' types that holds every value, unless the declaration names one.
  static DType working_type(const detail::Meaning& meaning, const detail::Context& context) {
    if (const auto named = meaning.type(detail::working_type_setting, context)) return *named;
    const std::size_t size = size_of(context.input);
    if (size == 8 || context.input == DType::float32) return context.input;
    return size == 4 ? DType::float64 : DType::float32;
  }

  static double start(PoolStart from, DType dtype) {
    const int bits = bit_width(dtype);
    if (from == PoolStart::lowest_float32) return std::numeric_limits<float>::lowest();
    if (!contains(dtypes::floats, dtype))
      return contains(dtypes::signed_integers, dtype) ? -std::ldexp(1.0, bits - 1) : 0;
    if (from == PoolStart::minus_infinity) return -HUGE_VAL;
    const int exponent_bits = bits - 1 - mantissa_bits(dtype);
    return -std::ldexp(2 - detail::epsilon_of(dtype), (1 << (exponent_bits - 1)) - 1);
  }

  static detail::PoolScanning scanning(const detail::Meaning& meaning, const detail::Context& context) {
    const auto scan = meaning.option<PoolScan>(context);
    const auto from = meaning.option<PoolStart>(context);
    return {scan, meaning.option<PoolSubnormals>(context), start(from, context.input),
            scan == PoolScan::open || from == PoolStart::lowest_or_minus_infinity};
  }

  static detail::Averaging averaging(const detail::Meaning& meaning, const detail::Context& context) {
    detail::Averaging made = {meaning.option<AverageStep>(context), meaning.option<EmptyAverage>(context),
                              meaning.option<PoolSum>(context) == PoolSum::by_columns};
    if (made.step == AverageStep::rescales_by_override ||
        meaning.option<PoolSum>(context) == PoolSum::in_input_type)
      made.stored = context.input;
    if (const AttributeValue* given = meaning.attribute("divisor_override")) {
      made.real_override = given->reals()[0];
      if (!given->integers().empty()) made.whole_override = given->integers()[0];
    }
    return made;
  }

  static detail::Summation summation(const detail::Meaning& meaning, const detail::PoolGeometry& geometry) {
    const detail::Context& context = geometry.context;
    const detail::Averaging steps = averaging(meaning, context);
    const bool is_narrow = meaning.option<PoolSum>(context) == PoolSum::in_input_type;
    const bool is_overridden =
        steps.step == AverageStep::divides_by_override || steps.step == AverageStep::rescales_by_override;
    const double divisor = is_overridden ? steps.real_override : static_cast<double>(geometry.taps);
    detail::Summation sum = {geometry.taps, is_narrow ? context.input : working_type(meaning, context)};
    sum.weight = divisor == 0 ? 1 : 1 / divisor;
    return sum;
  }

  static detail::PoolIndexing indexing(const detail::Meaning& meaning, const detail::PoolGeometry& geometry,
                                       const Shape& x) {
    const auto indices = meaning.option<PoolIndices>(geometry.context);
    detail::PoolIndexing made;
    made.missing = meaning.option<PoolMissingIndex>(geometry.context);
    made.plane_step = indices == PoolIndices::in_plane ? 0 : geometry.shape.plane_size;
    made.is_row_major = indices != PoolIndices::in_tensor_by_columns;
    const int first = spatial_axes - geometry.rank;
    std::int64_t step = 1;
    for (int turn = 0; turn < geometry.rank; ++turn) {
      const int axis = made.is_row_major ? spatial_axes - 1 - turn : first + turn;
      made.steps[axis] = step;
      step = detail::checked_product(step, geometry.shape.axes[axis].window.input).value_or(0);
    }
    if (indices == PoolIndices::from_axis) {
      const int axis = *detail::resolve_axis(meaning.integer("axis", 0), x);
      made.modulus = element_count(detail::part_of(x, axis, x.rank() - axis)).value_or(0);
    }
    return made;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

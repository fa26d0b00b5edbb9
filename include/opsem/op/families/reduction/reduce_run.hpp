// Binds a reduction's options to the folds.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>

#include "opsem/kernels/sum_sets.hpp"
#include "opsem/op/families/reduction/run.hpp"
#include "opsem/op/families/reduction/vector_paths.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class ReduceRun final : public SetsRun {
 public:
  ReduceRun(const Meaning& meaning, const ReductionCall& call, const Shape& x, const Shape& output,
            Assembler& assembler)
      : reducer_(meaning.option<Reducer>(call.context)),
        element_(call.element),
        empty_(call.terms == 0 ? meaning.option<EmptySetResult>(call.context) : EmptySetResult::identity) {
    const Context& context = call.context;
    const bool gives_index = reducer_ == Reducer::index;
    const DType working = working_type_for(call.carried);
    set_input(assembler, call, x, meaning.option<Operands>(context) != Operands::unpromoted, working,
              meaning.option<SetOrder>(context));
    written_ = gives_index ? DType::int64 : working;
    set_output(assembler, {context.output, output}, written_, gives_index ? DType::int64 : call.carried,
               context.situation);

    sum_ = {reducer_ == Reducer::sum_of_squares, reducer_ == Reducer::mean,
            meaning.option<SumStart>(context) == SumStart::zero || call.terms == 0,
            sum_precision(meaning, call)};

    const auto subnormals = meaning.option<SearchedSubnormals>(context);
    contest_ = {meaning.option<Extreme>(context), meaning.option<TieWinner>(context),
                meaning.option<NanRank>(context), subnormals != SearchedSubnormals::ordered};
    flushes_winner_ = subnormals == SearchedSubnormals::flushed;
    seed_ = meaning.option<SearchSeed>(context);
    if (call.terms == 0 && seed_ == SearchSeed::none) seed_ = SearchSeed::infinite;
    seed_type_ = call.carried;
    if (element_count(x) > 0 && searches_out_of_order(meaning.option<VectorSearch>(context), x,
                                                      call.axes.value_or(ReducedAxes()), call.carried))
      rivals_ = rivals_in(meaning.option<UnsteadySets>(context));
  }

 private:
  bool searches() const { return reducer_ == Reducer::value || reducer_ == Reducer::index; }

  DType working_type_for(DType carried) const {
    if (is_float(carried)) return carried == DType::float64 ? DType::float64 : DType::float32;
    return carried == DType::uint64 && searches() ? DType::uint64 : DType::int64;
  }

  const char* unsteady_reason() const override {
    if (empty_ == EmptySetResult::unspecified) return "their sets are empty";
    return searches() ? "which element wins depends on the order of the comparisons"
                      : "whether a sum overflows depends on its order";
  }

  Status compute(const void* x, void* results, UnsteadyOutputs& unsteady,
                 const ParallelFor& parallel_for) const override {
    if (empty_ != EmptySetResult::identity) {
      std::memset(results, 0, static_cast<std::size_t>(layout().outer) * size_of(written_));
      for (std::int64_t position = 0; empty_ == EmptySetResult::unspecified && position < layout().outer;
           ++position)
        unsteady.mark(position);
      return {};
    }
    if (is_integer(element_) && working_type() == DType::float32 &&
        !stays_exact(static_cast<const float*>(x)))
      return unsupported(
          "the framework reduces integers as float32, and opsem knows only the results that "
          "neither round nor overflow");
    visit_dtype<dtypes::wide_floats | dtypes::int64 | dtypes::uint64>(working_type(), [&](auto tag) {
      using T = typename decltype(tag)::type;
      const T* const elements = static_cast<const T*>(x);
      if constexpr (has_floats<T>) {
        if (!searches())
          return fold_sets(elements, layout(), FloatSumFold<T>(sum_, static_cast<T*>(results), unsteady),
                           parallel_for);
      }
      if constexpr (std::is_same_v<T, std::int64_t>) {
        if (!searches())
          return fold_sets(elements, layout(), IntegerSumFold(sum_, static_cast<T*>(results)), parallel_for);
      }
      const SetSearch<T> search = {contest_, seed<T>(), reducer_ == Reducer::index, flushes_winner_, rivals_};
      fold_sets(elements, layout(), SearchFold<T>(search, results, unsteady), parallel_for);
    });
    return {};
  }

  /// Whether every element, and in a sum every partial sum, fits both float32 and the integer type.
  bool stays_exact(const float* x) const {
    const SetLayout& sets = layout();
    const double limit = std::fmin(0x1p24 - 1, static_cast<double>(highest_integer(element_)));
    for (std::int64_t set = 0; set < sets.outer * sets.inner; ++set) {
      const StridedSet<float> elements = {x + set / sets.inner * sets.terms * sets.inner + set % sets.inner,
                                          sets.terms, sets.inner};
      double gains = 0;
      double losses = 0;
      for (std::int64_t term = 0; term < sets.terms; ++term) {
        if (!(std::abs(elements[term]) < 0x1p24)) return false;
        (elements[term] > 0 ? gains : losses) += std::abs(elements[term]);
      }
      if (!searches() && std::fmax(gains, losses) > limit) return false;
    }
    return true;
  }

  template <class T>
  std::optional<T> seed() const {
    if (seed_ == SearchSeed::none) return std::nullopt;
    const bool from_below = contest_.extreme == Extreme::largest;
    if constexpr (has_floats<T>) {
      T end = std::numeric_limits<T>::max();
      if (seed_type_ == DType::float16) end = widen(float16::largest());
      if (seed_type_ == DType::bfloat16) end = widen(bfloat16::largest());
      if (seed_ == SearchSeed::infinite) end = std::numeric_limits<T>::infinity();
      return from_below ? -end : end;
    } else {
      return from_below ? static_cast<T>(lowest_integer(seed_type_))
                        : static_cast<T>(highest_integer(seed_type_));
    }
  }

  Reducer reducer_;
  DType element_;
  EmptySetResult empty_;
  DType written_ = DType::none;
  SetSum sum_;
  Contest contest_;
  SearchSeed seed_ = SearchSeed::none;
  DType seed_type_ = DType::none;
  bool flushes_winner_ = false;
  SetRivals rivals_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// Checks a matrix product's operands against its meaning, and works out its shapes and scales.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/matmul/words.hpp"
#include "opsem/op/families/pointwise/parameter.hpp"
#include "opsem/rules/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Where the operands are among an operator's inputs.
struct MatMulInputs {
  int a = 0;
  int b = 1;
  int addend = Summation::no_input;
};

struct MatMulCall {
  Context context;
  DType arithmetic = DType::none;  ///< the type that the framework sums in
  Shape a;                         ///< with its rank, if the operator settles that
  Shape b;
  MatMulTransposes transposes;
  MatMulShape product;
  bool has_addend = false;
  Broadcast joined;  ///< x is the product and y the addend
  Shape output;
  Parameter alpha;
  Parameter beta;
};

class MatMulReader {
 public:
  MatMulReader(const Meaning& meaning, Span<TensorType> inputs, MatMulInputs places)
      : meaning_(meaning),
        a_(inputs[static_cast<std::size_t>(places.a)]),
        b_(inputs[static_cast<std::size_t>(places.b)]) {
    if (places.addend != Summation::no_input) addend_ = &inputs[static_cast<std::size_t>(places.addend)];
    call_.has_addend = addend_ != nullptr && !addend_->omitted();
  }

  Result<MatMulCall> read() {
    call_.context = {a_.dtype, meaning_.dtype("Tout").value_or(a_.dtype)};
    const DType result = call_.context.output;
    call_.arithmetic = meaning_.type(&working_type_setting, call_.context)
                           .value_or(contains(dtypes::half_floats, result) ? DType::float32 : result);
    call_.transposes = {is_set(vocabulary::first_factor_transposed),
                        is_set(vocabulary::second_factor_transposed)};
    call_.alpha = Parameter::from(meaning_, "alpha").value_or(Parameter{1, 1});
    call_.beta = Parameter::from(meaning_, "beta").value_or(Parameter{1, 1});
    note_facts();
    Status status = read_product();
    if (status) status = read_addend();
    const Status gates = meaning_.check_gates(call_.context);
    if (gates.answer() == Answer::unsupported) return gates;
    status = check_types().and_also(status).and_also(gates);
    if (status) status = read_scales();
    if (!status) return status;
    return call_;
  }

 private:
  bool is_set(const Setting& setting) const {
    return meaning_.find(setting.aspect, call_.context) != nullptr;
  }

  static bool is_whole(const Parameter& scale) {
    const auto rounded = static_cast<float>(scale.real);
    return fits(rounded, DType::int64) && std::trunc(rounded) == rounded;
  }

  /// A negative integer wraps into an unsigned type. A float must be in range before it is truncated.
  static bool overflows(const Parameter& scale, DType dtype) {
    return any(scale.hazards(dtype) & Hazard::overflowing_scalar) ||
           (is_integer(dtype) && !scale.whole &&
            !(fits(std::floor(scale.real), dtype) && fits(std::ceil(scale.real), dtype)));
  }

  static Broadcast keep_first(const Shape& a, const Shape& b) {
    Broadcast batches = broadcast_numpy(a, b);
    batches.shape = batches.x;
    return batches;
  }

  void note_facts() {
    const Shape& a = a_.shape;
    const Shape& b = b_.shape;
    Situation& facts = call_.context.situation;
    facts.note(true, call_.has_addend ? Situation::has_bias : Situation::no_bias);
    const bool has_empty_factor = element_count(a) == 0 || element_count(b) == 0;
    facts.note(has_empty_factor, Situation::empty_operand);
    facts.note(a.rank() == 1, MatMulFact::a_is_vector);
    facts.note(a.rank() == 2, MatMulFact::a_is_matrix);
    facts.note(b.rank() == 1, MatMulFact::b_is_vector);
    const bool adds_no_axis = b.rank() >= 2 && a.rank() >= b.rank();
    facts.note(adds_no_axis, MatMulFact::b_adds_no_axis);
    facts.note((call_.transposes.a && a.rank() > 1) || (call_.transposes.b && b.rank() > 1),
               MatMulFact::matrix_is_transposed);
    facts.note(a_.dtype != b_.dtype, Situation::types_differ);
    facts.note(b.rank() > 2, MatMulFact::b_has_batches);
    facts.note(!is_whole(call_.alpha) || (call_.has_addend && !is_whole(call_.beta)),
               MatMulFact::fractional_scale);
    if (call_.has_addend) {
      const Shape& addend = addend_->shape;
      int long_dims = 0;
      for (const std::int64_t dim : addend) long_dims += dim != 1 ? 1 : 0;
      facts.note(addend == Shape(), MatMulFact::addend_is_zero_dim);
      facts.note(addend.rank() == 1 || (long_dims == 1 && addend.is_static()), MatMulFact::addend_is_vector);
    }

    const MatMulShape product = matmul_shape(a, b, call_.transposes);
    if (!product) return;
    const Broadcast& batches = product.batches;
    const Shape& higher = a.rank() > b.rank() ? batches.x : batches.y;
    facts.note(product.terms == 0, Situation::no_terms);
    facts.note(element_count(product.shape) == 0, MatMulFact::empty_product);
    facts.note(b.rank() == 1 && product.rows == 0, MatMulFact::vector_meets_no_rows);
    // Without terms, b has no more elements than one matrix, and folds like one.
    facts.note(empty_batch_stretches(product, a, b) && (product.terms > 0 || !adds_no_axis),
               Situation::empty_batch_stretches);
    facts.note(a.rank() != b.rank() && a.is_static() && b.is_static() && !has_empty_factor &&
                   higher != batches.shape,
               MatMulFact::higher_rank_stretches);
  }

  Status read_product() {
    const auto ranks = meaning_.option<MatMulRanks>(call_.context);
    const auto batches = meaning_.option<MatMulBatches>(call_.context);
    const int lowest = ranks == MatMulRanks::from_one ? 1 : ranks == MatMulRanks::three ? 3 : 2;
    const bool is_fixed = ranks >= MatMulRanks::two;
    const auto refuse = [&](std::string_view first, std::string_view second) {
      return refused(Refusal::shape, "the factors ", a_.shape, " and ", b_.shape, ": ", first, second);
    };
    call_.a = a_.shape;
    call_.b = b_.shape;
    for (Shape* const shape : {&call_.a, &call_.b}) {
      const Shape& other = shape == &call_.a ? b_.shape : a_.shape;
      if (shape->has_rank()) {
        if (shape->rank() < lowest || (is_fixed && shape->rank() > lowest))
          return refuse("both must be ", setting_of(ranks).text);
      } else if (is_fixed || (batches == MatMulBatches::equal && other.rank() >= lowest)) {
        *shape = unknown_dims(is_fixed ? lowest : other.rank());
      }
    }
    constexpr BatchBroadcast rules[] = {&broadcast_numpy, &broadcast_none, &broadcast_unchecked, &keep_first};
    call_.product =
        matmul_shape(call_.a, call_.b, call_.transposes, rules[static_cast<std::size_t>(batches)]);
    call_.output = call_.product.shape;
    return call_.product ? Status() : refuse(place_of_violation(call_.product), call_.product.violation);
  }

  Status read_addend() {
    const Shape& product = call_.product.shape;
    call_.joined = all_of_shape(product);
    if (!call_.has_addend) return {};
    const Shape& addend = addend_->shape;
    const auto rule = meaning_.option<MatMulAddend>(call_.context);
    const bool folds = rule == MatMulAddend::stretches_over_rows && product.rank() != 2;
    if (rule != MatMulAddend::numpy && product.rank() != 2) {
      // Unknown dims can leave it open which rule applies.
      if (!product.has_rank() || (addend.rank() > 1 && !addend.is_static())) return {};
    }
    const Shape target =
        folds ? Shape{element_count(part_of(product, 0, product.rank() - 1)).value_or(unknown_dim),
                      call_.product.columns}
              : product;
    call_.joined = rule == MatMulAddend::numpy        ? broadcast_numpy(target, addend)
                   : rule == MatMulAddend::same_shape ? broadcast_none(target, addend)
                                                      : broadcast_unidirectional(target, addend);
    if (!call_.joined) {
      return refused(Refusal::shape, "the product ", target, " and the addend ", addend,
                     ", as x and y: ", call_.joined.violation);
    }
    if (!folds) call_.output = call_.joined.shape;
    if (folds && call_.b.rank() > 1) call_.output[product.rank() - 1] = call_.joined.shape[1];
    return {};
  }

  Status check_types() const {
    const Context& context = call_.context;
    const DTypeSet partners = meaning_.types(&vocabulary::accepts_second_factor, context);
    const DTypeSet results = meaning_.types(&vocabulary::produces, context);
    Status status = check_type(a_.dtype, meaning_.types(&vocabulary::accepts, context), "the first factor");
    if (status)
      status = check_type(context.output, results != DTypeSet{} ? results : set_of(a_.dtype), "the output");
    if (status)
      status =
          check_type(b_.dtype, partners != DTypeSet{} ? partners : set_of(a_.dtype), "the second factor");
    const bool is_own_step = meaning_.option<MatMulRounding>(context) == MatMulRounding::before_addend;
    if (!status || !call_.has_addend || addend_->dtype == a_.dtype) return status;
    return is_own_step ? unsupported("opsem adds only an addend of the factors' type, ", a_.dtype)
                       : check_type(addend_->dtype, set_of(a_.dtype), "the addend");
  }

  Status read_scales() {
    const auto scales = meaning_.option<MatMulScales>(call_.context);
    const DType dtype = scales == MatMulScales::float32        ? DType::float32
                        : scales == MatMulScales::working_type ? call_.arithmetic
                                                               : a_.dtype;
    const Parameter& beta = call_.beta;
    const bool outranks = dtype == DType::bool_ ? !beta.is_bool : is_integer(dtype) && !beta.whole;
    if (scales == MatMulScales::own_type && outranks && beta.real != 0)
      return refused(Refusal::dtype, "beta times the addend cannot be cast back to ", dtype);
    for (Parameter* const scale : {&call_.alpha, &call_.beta}) {
      if (scales == MatMulScales::working_type && overflows(*scale, dtype))
        return refused(Refusal::attribute, scale->attribute, " overflows ", dtype);
      scale->round_to(dtype);
    }
    return {};
  }

  const Meaning& meaning_;
  const TensorType& a_;
  const TensorType& b_;
  const TensorType* addend_ = nullptr;
  MatMulCall call_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

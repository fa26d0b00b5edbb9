// Lends oneDNN 2.6 or 3 to large float32 products and convolutions. Link with -ldnnl. oneDNN allocates, and
// brings its own threads.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>

#include <dnnl.h>

#include "opsem/core/product_backend.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Owns what a `create` function of the C API puts at `out()`.
template <class Handle, dnnl_status_t (*Destroy)(Handle)>
class DnnlOwner {
 public:
  DnnlOwner() = default;
  DnnlOwner(const DnnlOwner&) = delete;
  DnnlOwner& operator=(const DnnlOwner&) = delete;
  ~DnnlOwner() {
    if (handle_ != nullptr) Destroy(handle_);
  }

  Handle* out() { return &handle_; }
  Handle get() const { return handle_; }

 private:
  Handle handle_ = nullptr;
};

inline bool dnnl_worked(dnnl_status_t status) { return status == dnnl_success; }

/// A row-major float32 tensor. Its description is null until it is described.
class DnnlTensor {
 public:
  bool describe(int rank, const dnnl_dims_t dims) {
    constexpr dnnl_format_tag_t row_major[] = {dnnl_a, dnnl_ab, dnnl_abc, dnnl_abcd, dnnl_abcde, dnnl_abcdef};
#if DNNL_VERSION_MAJOR >= 3
    return dnnl_worked(
        dnnl_memory_desc_create_with_tag(description_.out(), rank, dims, dnnl_f32, row_major[rank - 1]));
#else
    return dnnl_worked(
        dnnl_memory_desc_init_by_tag(&description_, rank, dims, dnnl_f32, row_major[rank - 1]));
#endif
  }

#if DNNL_VERSION_MAJOR >= 3
  const_dnnl_memory_desc_t description() const { return description_.get(); }
#else
  const dnnl_memory_desc_t* description() const { return description_.ndims > 0 ? &description_ : nullptr; }
#endif

  /// oneDNN takes even its inputs as `void*`.
  bool attach(dnnl_engine_t engine, const float* data) {
    return dnnl_worked(dnnl_memory_create(memory_.out(), description(), engine, const_cast<float*>(data)));
  }
  dnnl_memory_t memory() const { return memory_.get(); }

 private:
#if DNNL_VERSION_MAJOR >= 3
  DnnlOwner<dnnl_memory_desc_t, &dnnl_memory_desc_destroy> description_;
#else
  dnnl_memory_desc_t description_ = {};
#endif
  DnnlOwner<dnnl_memory_t, &dnnl_memory_destroy> memory_;
};

/// One run. oneDNN caches the compiled kernel by its shapes.
class DnnlConvolution {
 public:
  explicit DnnlConvolution(const FloatConvolution& work) : work_(work) {}

  bool run() { return describe() && choose_kernel() && execute(); }

 private:
  bool describe() {
    const std::int64_t channels = work_.groups * work_.outputs;
    dnnl_dims_t x = {work_.batch, work_.groups * work_.inputs};
    dnnl_dims_t y = {work_.batch, channels};
    dnnl_dims_t weights = {work_.groups, work_.outputs, work_.inputs};
    const dnnl_dims_t bias = {channels};
    int axes = 0;
    for (const FloatConvolution::Axis& axis : work_.axes) {
      const bool is_unused = axis.input == 1 && axis.taps == 1 && axis.output == 1 && axis.before == 0;
      if (axes == 0 && is_unused && &axis != &work_.axes[2]) continue;
      for (const std::int64_t size :
           {axis.input, axis.taps, axis.stride, axis.dilation, axis.before, axis.output}) {
        if (size < 0 || size > longest_axis) return false;
      }
      const std::int64_t reach = (axis.output - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1;
      const std::int64_t after = reach - axis.before - axis.input;
      if (after > longest_axis) return false;
      x[2 + axes] = axis.input;
      y[2 + axes] = axis.output;
      weights[3 + axes] = axis.taps;
      strides_[axes] = axis.stride;
      gaps_[axes] = axis.dilation - 1;
      before_[axes] = axis.before;
      after_[axes++] = after > 0 ? after : 0;
    }
    return x_.describe(2 + axes, x) && weights_.describe(3 + axes, weights) && y_.describe(2 + axes, y) &&
           (work_.bias == nullptr || bias_.describe(1, bias));
  }

  /// Winograd's algorithm, or the lower precision that the environment can ask for, would break the bound.
  bool choose_kernel() {
    DnnlOwner<dnnl_primitive_attr_t, &dnnl_primitive_attr_destroy> attributes;
    if (!dnnl_worked(dnnl_engine_create(engine_.out(), dnnl_cpu, 0)) ||
        !dnnl_worked(dnnl_primitive_attr_create(attributes.out())) ||
        !dnnl_worked(dnnl_primitive_attr_set_fpmath_mode(attributes.get(), dnnl_fpmath_mode_strict))) {
      return false;
    }
#if DNNL_VERSION_MAJOR >= 3
    return dnnl_worked(dnnl_convolution_forward_primitive_desc_create(
        kernel_.out(), engine_.get(), dnnl_forward_inference, dnnl_convolution_direct, x_.description(),
        weights_.description(), bias_.description(), y_.description(), strides_, gaps_, before_, after_,
        attributes.get()));
#else
    dnnl_convolution_desc_t operation;
    return dnnl_worked(dnnl_dilated_convolution_forward_desc_init(
               &operation, dnnl_forward_inference, dnnl_convolution_direct, x_.description(),
               weights_.description(), bias_.description(), y_.description(), strides_, gaps_, before_,
               after_)) &&
           dnnl_worked(dnnl_primitive_desc_create(kernel_.out(), &operation, attributes.get(), engine_.get(),
                                                  nullptr));
#endif
  }

  /// oneDNN's own reference loops are slower than opsem's.
  bool is_reference_kernel() const {
    const char* name = nullptr;
    return dnnl_worked(dnnl_primitive_desc_query(kernel_.get(), dnnl_query_impl_info_str, 0,
                                                 static_cast<void*>(&name))) &&
           std::strncmp(name, "ref", 3) == 0;
  }

  bool execute() {
    DnnlOwner<dnnl_primitive_t, &dnnl_primitive_destroy> primitive;
    DnnlOwner<dnnl_stream_t, &dnnl_stream_destroy> stream;
    dnnl_engine_t engine = engine_.get();
    const bool has_bias = work_.bias != nullptr;
    if (is_reference_kernel() || !x_.attach(engine, work_.x) || !weights_.attach(engine, work_.weights) ||
        !y_.attach(engine, work_.y) || (has_bias && !bias_.attach(engine, work_.bias))) {
      return false;
    }
    const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, x_.memory()},
                                         {DNNL_ARG_WEIGHTS, weights_.memory()},
                                         {DNNL_ARG_DST, y_.memory()},
                                         {DNNL_ARG_BIAS, bias_.memory()}};
    return dnnl_worked(dnnl_primitive_create(primitive.out(), kernel_.get())) &&
           dnnl_worked(dnnl_stream_create(stream.out(), engine, dnnl_stream_default_flags)) &&
           dnnl_worked(dnnl_primitive_execute(primitive.get(), stream.get(), has_bias ? 4 : 3, arguments)) &&
           dnnl_worked(dnnl_stream_wait(stream.get()));
  }

  static constexpr std::int64_t longest_axis = 1 << 28;  // its kernels add such sizes up in an int

  const FloatConvolution& work_;
  DnnlOwner<dnnl_engine_t, &dnnl_engine_destroy> engine_;  // outlives what follows
  DnnlOwner<dnnl_primitive_desc_t, &dnnl_primitive_desc_destroy> kernel_;
  DnnlTensor x_;
  DnnlTensor weights_;
  DnnlTensor bias_;
  DnnlTensor y_;
  dnnl_dims_t strides_ = {};
  dnnl_dims_t gaps_ = {};
  dnnl_dims_t before_ = {};
  dnnl_dims_t after_ = {};
};

/// As a double, which cannot overflow.
template <class... Sizes>
double count_multiplications(Sizes... sizes) {
  return (static_cast<double>(sizes) * ...);
}

inline bool multiply_with_onednn(const MatrixProduct& work, void* /*context*/) {
  if (count_multiplications(work.rows, work.terms, work.columns) < 0x1p15) return false;
  return dnnl_worked(dnnl_sgemm(work.a_is_transposed ? 'T' : 'N', work.b_is_transposed ? 'T' : 'N', work.rows,
                                work.columns, work.terms, 1, work.a,
                                work.a_is_transposed ? work.rows : work.terms, work.b,
                                work.b_is_transposed ? work.terms : work.columns, 0, work.c, work.columns));
}

inline bool convolve_with_onednn(const FloatConvolution& work, void* /*context*/) {
  double multiplications = count_multiplications(work.batch, work.groups, work.inputs, work.outputs);
  for (const FloatConvolution::Axis& axis : work.axes)
    multiplications *= count_multiplications(axis.taps, axis.output);
  return multiplications >= 0x1p18 && DnnlConvolution(work).run();
}

}  // namespace detail

/// For `RunOptions::products`. It declines a matrix product of under 2^15 multiplications, a convolution of
/// under 2^18, and whatever oneDNN refuses. It has no state, so runs on several threads can share it.
inline ProductBackend onednn_product_backend() {
  return {&detail::multiply_with_onednn, &detail::convolve_with_onednn};
}

OPSEM_END_NAMESPACE

// Runs one tile through a rule's loop: gathers and converts the inputs, then converts and scatters the
// result.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/copy.hpp"
#include "opsem/kernels/loop.hpp"
#include "opsem/kernels/tiling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The casts between an operand's own type and the loop's.
struct Conversion {
  static constexpr std::size_t most_steps = 8;

  void add(Loop step) { steps[count++] = step; }

  Loop steps[most_steps] = {};
  std::size_t count = 0;
};

/// What a plan fixes about an elementwise computation.
struct Pipeline {
  Conversion inputs[max_loop_inputs];
  Loop loop = nullptr;
  Conversion output;
  Hazard refused = Hazard::none;
  Hazard unspecified = Hazard::none;
};

/// An element of the output that met a hazard.
struct Finding {
  Hazard hazard = Hazard::none;
  std::int64_t position = 0;

  void keep_earlier(const Finding& other) {
    if (any(other.hazard) && (!any(hazard) || other.position < position)) *this = other;
  }
};

struct Findings {
  Finding first_refused;
  Finding first_unspecified;
  std::int64_t unspecified_count = 0;

  bool refuses() const { return any(first_refused.hazard); }

  void merge(const Findings& other) {
    first_refused.keep_earlier(other.first_refused);
    first_unspecified.keep_earlier(other.first_unspecified);
    unspecified_count += other.unspecified_count;
  }
};

/// The buffers of one run, at the first element of the iteration.
struct Buffers {
  Buffers() {}  // NOLINT(*-use-equals-default): g++ would clear it by a slow string instruction

  const char* inputs[max_loop_inputs] = {};  ///< null if the loop has fewer
  char* output = nullptr;                    ///< null to compute without storing
  std::int64_t sizes[output_track + 1] = {};
  std::int64_t first_position = 0;
  bool in_place = false;
  bool* mask = nullptr;  ///< of unspecified elements, by position
  void* state = nullptr;
};

/// One for each thread. Its buffers are on the stack, so a run needs no other memory.
class TileRunner {
 public:
  /// The elements in a tile: few where an operand passes through a buffer, more where none does, and most
  /// where no hazard has to be looked for.
  static constexpr std::int64_t buffered_tile = 2048;
  static constexpr std::int64_t direct_tile = 8192;

  /// How each operand reaches the loop.
  struct Routes {
    Routes(const Pipeline& pipeline, const Buffers& buffers, const Tiling& tiling) {
      bool converts = pipeline.output.count > 0;
      bool stages = false;
      std::uint8_t used = 0;
      for (; inputs < max_loop_inputs && buffers.inputs[inputs] != nullptr; ++inputs) {
        const bool is_cast = pipeline.inputs[inputs].count > 0;
        repeated[inputs] = tiling.is_even(inputs, 0);
        contiguous[inputs] = !repeated[inputs] && tiling.is_even(inputs, buffers.sizes[inputs]);
        if (contiguous[inputs] && !is_cast) continue;
        buffer[inputs] = used++;
        converts = converts || is_cast;
        stages = stages || !repeated[inputs];
      }
      // In place, the inputs must outlast the loop if a hazard may have to be looked for in them.
      const bool keeps_inputs = buffers.in_place && any(pipeline.unspecified);
      contiguous[output_track] = tiling.is_even(output_track, buffers.sizes[output_track]);
      direct_output = buffers.output != nullptr && contiguous[output_track] && pipeline.output.count == 0 &&
                      !keeps_inputs;
      if (!direct_output) buffer[output_track] = used++;
      first_spare = used;
      const std::int64_t count = used + (converts ? 2 : 0);
      capacity = count * buffered_tile <= pooled_elements ? buffered_tile : pooled_elements / count / 64 * 64;
      const bool has_hazards = any(pipeline.refused | pipeline.unspecified);
      tile = stages || !direct_output ? capacity : has_hazards ? direct_tile : 4 * direct_tile;
    }

    std::size_t inputs = 0;
    bool repeated[max_loop_inputs] = {};
    bool contiguous[output_track + 1] = {};
    bool direct_output = false;
    std::uint8_t buffer[output_track + 1] = {};  ///< its number, for an operand that needs one
    std::size_t first_spare = 0;                 ///< of the two that conversions need
    std::int64_t capacity = 0;                   ///< of a buffer, in elements
    std::int64_t tile = 0;
  };

  TileRunner(const Pipeline& pipeline, const Buffers& buffers, const Tiling& tiling, const Routes& routes)
      : pipeline_(pipeline), buffers_(buffers), tiling_(tiling), routes_(routes) {}

  /// False once the framework would refuse.
  bool run(const Tile& tile) {
    LoopArgs args;
    for (std::size_t input = 0; input < routes_.inputs; ++input) {
      const char* const source = buffers_.inputs[input] + tile.offsets[input];
      const bool is_direct = routes_.contiguous[input] && pipeline_.inputs[input].count == 0;
      args.inputs[input] = {is_direct ? source : fetch(input, source, tile),
                            routes_.repeated[input] ? 0U : 1U};
    }
    args.output =
        routes_.direct_output ? buffers_.output + tile.offsets[output_track] : buffer_of(output_track);
    args.count = tile.size();
    args.state = buffers_.state;
    if (any(pipeline_.loop(args) & (pipeline_.refused | pipeline_.unspecified))) {
      locate_hazards(args, tile);
      if (findings_.refuses()) return false;
    }
    if (!routes_.direct_output && buffers_.output != nullptr) store(tile);
    return true;
  }

  const Findings& findings() const { return findings_; }

 private:
  /// Enough for 512 elements of every operand there can be, and of the spares.
  static constexpr std::int64_t pooled_elements = (max_loop_inputs + 3) * 512;

  struct Fetched {
    const char* source = nullptr;
    std::size_t count = 0;
  };

  char* buffer_at(std::size_t number) {
    return pool_ + number * 8 * static_cast<std::size_t>(routes_.capacity);
  }
  char* buffer_of(std::size_t track) { return buffer_at(routes_.buffer[track]); }
  char* spare(std::size_t turn) { return buffer_at(routes_.first_spare + turn % 2); }

  Pitch pitch_of(std::size_t track) const {
    return {tiling_.row_axis().strides[track], tiling_.column_axis().strides[track]};
  }

  /// The last step writes to `to`; the others alternate between the spare buffers, starting with the second.
  void convert(const Conversion& conversion, const void* from, void* to, std::size_t count) {
    for (std::size_t step = 0; step < conversion.count; ++step) {
      void* next = step + 1 == conversion.count ? to : spare(step + 1);
      conversion.steps[step]({{{from}}, next, count});
      from = next;
    }
  }

  const void* fetch(std::size_t input, const char* source, const Tile& tile) {
    const Conversion& conversion = pipeline_.inputs[input];
    char* buffer = buffer_of(input);
    const std::int64_t rows = routes_.repeated[input] ? 1 : tile.rows;
    const std::int64_t columns = routes_.repeated[input] ? std::int64_t{repeated_copies} : tile.columns;
    const auto count = static_cast<std::size_t>(rows * columns);
    // A broadcast operand comes round again, and is still in its buffer.
    if (fetched_[input].source == source && fetched_[input].count >= count) return buffer;
    fetched_[input] = {source, count};

    if (!routes_.contiguous[input]) {
      const std::int64_t size = buffers_.sizes[input];
      char* gathered = conversion.count == 0 ? buffer : spare(0);
      const Pitch pitch = routes_.repeated[input] ? Pitch{0, 0} : pitch_of(input);
      copy_rows(size, source, pitch, gathered, {columns * size, size}, rows, columns);
      source = gathered;
    }
    convert(conversion, source, buffer, count);
    return buffer;
  }

  void store(const Tile& tile) {
    char* target = buffers_.output + tile.offsets[output_track];
    const char* result = buffer_of(output_track);
    if (pipeline_.output.count > 0) {
      if (routes_.contiguous[output_track]) return convert(pipeline_.output, result, target, tile.size());
      char* converted = spare(pipeline_.output.count);
      convert(pipeline_.output, result, converted, tile.size());
      result = converted;
    }
    const std::int64_t size = buffers_.sizes[output_track];
    copy_rows(size, result, {tile.columns * size, size}, target, pitch_of(output_track), tile.rows,
              tile.columns);
  }

  OPSEM_NOINLINE void locate_hazards(LoopArgs args, const Tile& tile) {
    Hazard hazards[direct_tile];
    args.hazards = hazards;
    pipeline_.loop(args);
    const Pitch pitch = pitch_of(position_track);
    for (std::int64_t index = 0; index < tile.rows * tile.columns; ++index) {
      if (!any(hazards[index])) continue;
      const std::int64_t position = buffers_.first_position + tile.offsets[position_track] +
                                    index / tile.columns * pitch.row + index % tile.columns * pitch.column;
      findings_.first_refused.keep_earlier({hazards[index] & pipeline_.refused, position});
      if (const Hazard unspecified = hazards[index] & pipeline_.unspecified; any(unspecified)) {
        findings_.merge({{}, {unspecified, position}, 1});
        if (buffers_.mask != nullptr) buffers_.mask[position] = true;
      }
    }
  }

  alignas(64) char pool_[pooled_elements * 8];
  const Pipeline& pipeline_;
  const Buffers& buffers_;
  const Tiling& tiling_;
  const Routes& routes_;
  Fetched fetched_[max_loop_inputs];
  Findings findings_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

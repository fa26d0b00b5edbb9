// Runs one tile through a rule's loop: gathers and converts the inputs, then converts and scatters the
// result.
#pragma once

#include <cstddef>
#include <cstdint>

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
  const char* inputs[max_loop_inputs] = {};  ///< null if the loop has fewer
  char* output = nullptr;                    ///< null to compute without storing
  std::int64_t sizes[output_track + 1] = {};
  std::int64_t first_position = 0;
  bool in_place = false;
  bool* mask = nullptr;  ///< of unspecified elements, by position
  void* state = nullptr;
};

struct Pitch {
  std::int64_t row;
  std::int64_t column;
};

template <class Word>
void copy_words(const char* from, Pitch from_pitch, char* to, Pitch to_pitch, std::int64_t rows,
                std::int64_t columns) {
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      const Word word = load_element<Word>(from + row * from_pitch.row + column * from_pitch.column);
      store_element(to + row * to_pitch.row + column * to_pitch.column, 0, word);
    }
  }
}

inline auto word_copier(std::int64_t size) {
  switch (size) {
    case 1: return &copy_words<std::uint8_t>;
    case 2: return &copy_words<std::uint16_t>;
    case 4: return &copy_words<std::uint32_t>;
    default: return &copy_words<std::uint64_t>;
  }
}

/// One for each thread. Its buffers are on the stack, so a run needs no other memory.
class TileRunner {
 public:
  /// The elements in a tile: few where an operand passes through a buffer, more where none does.
  static constexpr std::int64_t buffered_tile = 512;
  static constexpr std::int64_t direct_tile = 8192;

  /// How each operand reaches the loop.
  struct Routes {
    Routes(const Pipeline& pipeline, const Buffers& buffers, const Tiling& tiling) {
      for (std::size_t input = 0; input < max_loop_inputs && buffers.inputs[input] != nullptr; ++input) {
        repeated[input] = tiling.is_even(input, 0);
        contiguous[input] = !repeated[input] && tiling.is_even(input, buffers.sizes[input]);
        stages = stages || !(repeated[input] || (contiguous[input] && pipeline.inputs[input].count == 0));
      }
      // In place, the inputs must outlast the loop if a hazard may have to be looked for in them.
      const bool keeps_inputs = buffers.in_place && any(pipeline.unspecified);
      contiguous[output_track] = tiling.is_even(output_track, buffers.sizes[output_track]);
      direct_output = buffers.output != nullptr && contiguous[output_track] && pipeline.output.count == 0 &&
                      !keeps_inputs;
      stages = stages || !direct_output;
    }

    bool repeated[max_loop_inputs] = {};
    bool contiguous[output_track + 1] = {};
    bool direct_output = false;
    bool stages = false;
  };

  TileRunner(const Pipeline& pipeline, const Buffers& buffers, const Tiling& tiling, const Routes& routes)
      : pipeline_(pipeline), buffers_(buffers), tiling_(tiling), routes_(routes) {}

  /// False once the framework would refuse.
  bool run(const Tile& tile) {
    LoopArgs args;
    for (std::size_t input = 0; input < max_loop_inputs && buffers_.inputs[input] != nullptr; ++input) {
      args.inputs[input] = {fetch(input, tile), routes_.repeated[input] ? 0U : 1U};
    }
    args.output = routes_.direct_output ? buffers_.output + tile.offsets[output_track] : result_.bytes;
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
  struct alignas(64) Buffer {
    char bytes[buffered_tile * 8];
  };

  struct Fetched {
    const char* source = nullptr;
    std::size_t count = 0;
  };

  Pitch pitch_of(std::size_t track) const {
    return {tiling_.row_axis().strides[track], tiling_.column_axis().strides[track]};
  }

  /// The last step writes to `to`; the others alternate between the spare buffers, starting with the second.
  void convert(const Conversion& conversion, const void* from, void* to, std::size_t count) {
    for (std::size_t step = 0; step < conversion.count; ++step) {
      void* next = step + 1 == conversion.count ? to : spare_[(step + 1) % 2].bytes;
      conversion.steps[step]({{{from}}, next, count});
      from = next;
    }
  }

  const void* fetch(std::size_t input, const Tile& tile) {
    const char* source = buffers_.inputs[input] + tile.offsets[input];
    const Conversion& conversion = pipeline_.inputs[input];
    if (routes_.contiguous[input] && conversion.count == 0) return source;

    char* buffer = inputs_[input].bytes;
    const std::int64_t rows = routes_.repeated[input] ? 1 : tile.rows;
    const std::int64_t columns = routes_.repeated[input] ? std::int64_t{repeated_copies} : tile.columns;
    const auto count = static_cast<std::size_t>(rows * columns);
    // A broadcast operand comes round again, and is still in its buffer.
    if (fetched_[input].source == source && fetched_[input].count >= count) return buffer;
    fetched_[input] = {source, count};

    if (!routes_.contiguous[input]) {
      const std::int64_t size = buffers_.sizes[input];
      char* gathered = conversion.count == 0 ? buffer : spare_[0].bytes;
      const Pitch pitch = routes_.repeated[input] ? Pitch{0, 0} : pitch_of(input);
      word_copier(size)(source, pitch, gathered, {columns * size, size}, rows, columns);
      source = gathered;
    }
    convert(conversion, source, buffer, count);
    return buffer;
  }

  void store(const Tile& tile) {
    char* target = buffers_.output + tile.offsets[output_track];
    const char* result = result_.bytes;
    if (pipeline_.output.count > 0) {
      if (routes_.contiguous[output_track]) return convert(pipeline_.output, result, target, tile.size());
      char* converted = spare_[pipeline_.output.count % 2].bytes;
      convert(pipeline_.output, result, converted, tile.size());
      result = converted;
    }
    const std::int64_t size = buffers_.sizes[output_track];
    word_copier(size)(result, {tile.columns * size, size}, target, pitch_of(output_track), tile.rows,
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

  Buffer inputs_[max_loop_inputs];
  Buffer spare_[2];
  Buffer result_;
  const Pipeline& pipeline_;
  const Buffers& buffers_;
  const Tiling& tiling_;
  const Routes& routes_;
  Fetched fetched_[max_loop_inputs];
  Findings findings_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

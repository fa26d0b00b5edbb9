// Copies rows of elements between any strides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "opsem/core/element.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// In bytes.
struct Pitch {
  std::int64_t row;
  std::int64_t column;
};

template <class Word>
void copy_words(const char* from, Pitch from_pitch, char* to, Pitch to_pitch, std::int64_t rows,
                std::int64_t columns) {
  constexpr auto size = std::int64_t{sizeof(Word)};
  constexpr std::int64_t chunk = 32 / size;
  const bool writes_runs = to_pitch.column == size && columns >= chunk;
  for (std::int64_t row = 0; row < rows; ++row) {
    const char* const source = from + row * from_pitch.row;
    char* const target = to + row * to_pitch.row;
    if (writes_runs && from_pitch.column == size) {
      std::memcpy(target, source, static_cast<std::size_t>(columns * size));
    } else if (writes_runs && from_pitch.column == 0) {
      Word copies[chunk];
      for (Word& copy : copies) copy = load_element<Word>(source);
      for (std::int64_t column = 0; column < columns - chunk; column += chunk)
        std::memcpy(target + column * size, copies, sizeof copies);
      std::memcpy(target + (columns - chunk) * size, copies, sizeof copies);
    } else {
      for (std::int64_t column = 0; column < columns; ++column)
        store_element(target + column * to_pitch.column, 0,
                      load_element<Word>(source + column * from_pitch.column));
    }
  }
}

/// `size` is an element's.
inline void copy_rows(std::int64_t size, const char* from, Pitch from_pitch, char* to, Pitch to_pitch,
                      std::int64_t rows, std::int64_t columns) {
  const auto copy = size == 1   ? &copy_words<std::uint8_t>
                    : size == 2 ? &copy_words<std::uint16_t>
                    : size == 4 ? &copy_words<std::uint32_t>
                                : &copy_words<std::uint64_t>;
  if (from_pitch.row == 0 && to_pitch.column == size && to_pitch.row == columns * size) {
    // One row over and over: what is written so far doubles.
    copy(from, from_pitch, to, to_pitch, 1, columns);
    for (std::int64_t done = 1; done < rows; done *= 2) {
      const std::int64_t more = done < rows - done ? done : rows - done;
      std::memcpy(to + done * to_pitch.row, to, static_cast<std::size_t>(more * to_pitch.row));
    }
  } else if (rows > columns && std::abs(to_pitch.row) < std::abs(to_pitch.column)) {
    copy(from, {from_pitch.column, from_pitch.row}, to, {to_pitch.column, to_pitch.row}, columns, rows);
  } else {
    copy(from, from_pitch, to, to_pitch, rows, columns);
  }
}

}  // namespace detail
OPSEM_END_NAMESPACE

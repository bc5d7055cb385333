// The checksums of zlib, which `binascii` offers too.
#pragma once

#include <zlib.h>

#include "modules/support/pieces.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/bytes.h"

namespace fathom {

// The low 32 bits of a number of any size.
inline Result<uint32_t> low_word(Vm& vm, Integer number) {
    const Integer mask{Value::small_int(UINT32_MAX)};
    return static_cast<uint32_t>(TRY(integer_operation(vm, BinaryOperator::BitAnd, number, mask)).as_small_int());
}

// `Update` is crc32_z or adler32_z.
template <auto Update>
Result<uint32_t> checksum(Vm& vm, Value data, Integer start) {
    const Buffer buffer = TRY(buffer_of(vm, data));
    uLong sum = TRY(low_word(vm, start));
    in_pieces(vm, buffer.size, [&](size_t begin, size_t size) { sum = Update(sum, buffer.data + begin, size); });
    return static_cast<uint32_t>(sum);
}

}  // namespace fathom

// liblzma's filters, to and from the dicts that describe them, and its errors.
#pragma once

#include <lzma.h>

#include "modules/support/module_error.h"
#include "runtime/binding/module.h"

namespace fathom::compression {

using LzmaError = ModuleError<"_lzma", "LZMAError">;

// Raises if the code is that of a failure.
Status check_lzma(Vm& vm, lzma_ret code);
// For uint32_t and uint64_t.
template <class Number>
Result<Number> to_unsigned(Vm& vm, Value value);

// The filters point into this object.
class FilterChain {
public:
    FilterChain() = default;
    FilterChain(const FilterChain&) = delete;
    FilterChain& operator=(const FilterChain&) = delete;

    Status add_all(Vm& vm, Value descriptions);
    Status add(Vm& vm, Value description);
    Status add_preset(Vm& vm, lzma_vli id, uint32_t preset);

    size_t size() const { return size_; }
    // With the mark of their end.
    const lzma_filter* filters();

private:
    union Options {
        lzma_options_lzma lzma;
        lzma_options_delta delta;
        lzma_options_bcj branches;
    };

    lzma_filter filters_[LZMA_FILTERS_MAX + 1] = {};
    Options options_[LZMA_FILTERS_MAX] = {};
    size_t size_ = 0;
};

void add_filter_functions(Vm& vm, Module& module);

}  // namespace fathom::compression

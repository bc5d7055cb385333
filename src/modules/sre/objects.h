// re.Pattern and re.Match, and the search in progress that their methods share.
#pragma once

#include <cstdint>

#include "modules/sre/matcher.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::regex {

struct Pattern : Object {
    static const ClassSpec kClass;

    Slot source;  // str, bytes or None
    Field<Dict> group_numbers;
    Field<Tuple> group_names;
    // The replacement that sub() last parsed, and its parts: literal texts and group numbers.
    Slot last_template;
    Field<Tuple> last_template_parts;
    int64_t flags;
    size_t group_count;  // without group 0
    Program program;

    void trace(Tracer& trace) const {
        trace(source, group_numbers, group_names, last_template, last_template_parts);
        program.trace(trace);
    }
};

struct Span {
    int64_t begin;
    int64_t end;

    // Only code that the library did not write can leave a group half set, or back to front.
    bool is_set() const { return begin != kUnset && end >= begin; }
};

// The spans of the groups follow the struct.
struct Match : Object {
    static const ClassSpec kClass;

    Field<Pattern> pattern;
    Slot subject;
    int64_t start;
    int64_t end;
    int64_t last_group;

    Span* spans() { return reinterpret_cast<Span*>(this + 1); }

    void trace(Tracer& trace) const { trace(pattern, subject); }
};

// The part of a subject to look at. The bytes of a buffer stay alive while this is on the native stack.
Result<Request> make_request(Vm& vm, const Pattern& pattern, Value subject, int64_t start, int64_t end);
// subject[span], as a str or as bytes. The span is cut to fit a buffer that has shrunk.
Result<Value> slice_subject(Vm& vm, Value subject, Span span);

// Finds one match after another. It is small, because a callback of sub() may recurse with one on the stack.
class Search {
public:
    Search(Vm& vm, Pattern& pattern, Value subject, const Request& request)
        : vm_(vm), pattern_(pattern), subject_(subject), request_(request), origin_(request.start) {
        const size_t count = pattern.program.register_count;
        if (count > kInlineRegisters) registers_ = ByteBuffer::create(vm, count * sizeof(int64_t))->data<int64_t>();
    }
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    Result<bool> find_next(Mode mode = Mode::Search) {
        Interruption interruption(vm_);
        const bool is_immutable = subject_.is<Str>() || subject_.is<Bytes>();
        if (!find_match(vm_, pattern_.program, request_, mode, registers_, is_immutable ? &interruption : nullptr))
            return false;
        TRY(interruption.status());
        request_.start = registers_[1];
        request_.must_advance = registers_[0] == registers_[1];
        return true;
    }

    const Request& request() const { return request_; }
    Span span(size_t group) const { return {registers_[2 * group], registers_[2 * group + 1]}; }
    Match* make_match() const;

private:
    static constexpr size_t kInlineRegisters = 32;

    Vm& vm_;
    Pattern& pattern_;
    Value subject_;
    Request request_;
    int64_t origin_;
    int64_t* registers_ = inline_registers_;
    int64_t inline_registers_[kInlineRegisters];
};

// Pattern.scanner() and Pattern.finditer()
Result<Value> make_scanner(Vm& vm, Pattern& pattern, Value subject, int64_t start, int64_t end);
Result<Value> make_match_iterator(Vm& vm, Pattern& pattern, Value subject, int64_t start, int64_t end);
// _sre.template(), from literal texts with a group's number between each two.
Result<Value> make_template(Vm& vm, Value pattern, List& items);
// Pattern.sub() and Pattern.subn()
Result<Value> expand_template(Vm& vm, Match& match, Value replacement);
Result<Value> substitute(Vm& vm, Pattern& pattern, Value replacement, Value subject, int64_t limit);
Result<Value> substitute_and_count(Vm& vm, Pattern& pattern, Value replacement, Value subject, int64_t limit);

}  // namespace fathom::regex

// Subjects, and the objects that keep a search going from one call to the next.
#include <algorithm>

#include "builtins/text/memory_view.h"
#include "modules/sre/objects.h"
#include "runtime/binding/binding.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::regex {
namespace {

// Both the scanner and the iterator of finditer().
struct Scanner : Object {
    static const ClassSpec kClass;

    Field<Pattern> pattern;
    Slot subject;            // empty once exhausted
    Field<MemoryView> view;  // until then it keeps a mutable subject from being resized
    int64_t origin;
    int64_t start;
    int64_t end;
    bool must_advance;

    void trace(Tracer& trace) const { trace(pattern, subject, view); }
};

// The next match, or the empty Value.
Result<Value> advance(Vm& vm, Scanner& self, Mode mode) {
    if (!self.subject) return Value();
    Request request = TRY(make_request(vm, *self.pattern, self.subject, self.start, self.end));
    request.must_advance = self.must_advance;
    Search search(vm, *self.pattern, self.subject, request);
    if (!TRY(search.find_next(mode))) {
        self.subject = Value();
        if (self.view != nullptr) self.view->release(vm);
        return Value();
    }
    self.start = search.request().start;
    self.must_advance = search.request().must_advance;
    Match* match = search.make_match();
    match->start = self.origin;
    return Value(match);
}

template <Mode TheMode>
Result<Value> scanner_find(Vm& vm, Scanner& self) {
    return TRY(advance(vm, self, TheMode)).or_none();
}

Result<Value> iterator_next(Vm& vm, Scanner& self) { return advance(vm, self, Mode::Search); }

constexpr Definition kScannerDefinitions[] = {
    method<"prefixmatch(self, /)", scanner_find<Mode::Prefix>>(),
    method<"match(self, /)", scanner_find<Mode::Prefix>>(),
    method<"search(self, /)", scanner_find<Mode::Search>>(),
    member<"pattern", &Scanner::pattern>(),
};
constinit const ClassSpec Scanner::kClass = describe_class<Scanner>("_sre.SRE_Scanner", kScannerDefinitions);

// It bears the name of what CPython returns, iter(scanner.search, None), and spares the call.
constexpr Definition kIteratorDefinitions[] = {iter_self_method(), next_method<iterator_next>()};
constinit const ClassSpec kIteratorClass = describe_class<Scanner>("callable_iterator", kIteratorDefinitions);

Result<Value> start_scanner(Vm& vm, const ClassSpec& spec, Pattern& pattern, Value subject, int64_t start,
                            int64_t end) {
    const Request request = TRY(make_request(vm, pattern, subject, start, end));
    auto* scanner = vm.make<Scanner>(vm.type(spec));
    scanner->pattern = &pattern;
    scanner->subject = subject;
    if (!subject.is<Str>() && !subject.is<Bytes>()) scanner->view = TRY(MemoryView::of(vm, subject));
    scanner->origin = scanner->start = request.start;
    scanner->end = request.end;
    return Value(scanner);
}

Request bounded(const void* text, size_t length, uint8_t width, int64_t start, int64_t end) {
    const auto size = static_cast<int64_t>(length);
    return {text, std::clamp<int64_t>(start, 0, size), std::clamp<int64_t>(end, 0, size), width, false};
}

}  // namespace

Result<Request> make_request(Vm& vm, const Pattern& pattern, Value subject, int64_t start, int64_t end) {
    const bool wants_str = pattern.source.is<Str>();
    if (const Str* text = subject.try_as<Str>()) {
        if (wants_str || pattern.source.is_none()) return bounded(text->data, text->size(), text->width, start, end);
        return vm.raise(TypeError, "cannot use a bytes pattern on a string-like object");
    }
    if (!has_buffer(subject)) {
        return vm.raise(TypeError, "expected string or bytes-like object, got '{}'", vm.type_of(subject));
    }
    const Buffer buffer = TRY(buffer_of(vm, subject));
    if (wants_str) return vm.raise(TypeError, "cannot use a string pattern on a bytes-like object");
    return bounded(buffer.data, buffer.size, 1, start, end);
}

Result<Value> slice_subject(Vm& vm, Value subject, Span span) {
    const auto begin = static_cast<size_t>(span.begin);
    const auto end = static_cast<size_t>(span.end);
    if (Str* text = subject.try_as<Str>()) return Value(substring(vm, *text, begin, end));
    const std::string_view bytes = TRY(buffer_of(vm, subject)).view();
    if (subject.is_exactly<Bytes>() && end - begin == bytes.size()) return subject;
    vm.poll_bytes(end - begin);
    return Value(Bytes::create(vm, bytes.substr(std::min(begin, bytes.size()), end - begin)));
}

Match* Search::make_match() const {
    const size_t count = pattern_.group_count + 1;
    auto* match = vm_.make<Match>(count * sizeof(Span));
    match->pattern = &pattern_;
    match->subject = subject_;
    match->start = origin_;
    match->end = request_.end;
    match->last_group = registers_[pattern_.program.last_group_register];
    for (size_t group = 0; group < count; ++group) {
        match->spans()[group] = span(group).is_set() ? span(group) : Span{kUnset, kUnset};
    }
    return match;
}

Result<Value> make_scanner(Vm& vm, Pattern& pattern, Value subject, int64_t start, int64_t end) {
    return start_scanner(vm, Scanner::kClass, pattern, subject, start, end);
}

Result<Value> make_match_iterator(Vm& vm, Pattern& pattern, Value subject, int64_t start, int64_t end) {
    return start_scanner(vm, kIteratorClass, pattern, subject, start, end);
}

}  // namespace fathom::regex

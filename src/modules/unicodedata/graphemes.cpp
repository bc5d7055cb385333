// What a reader takes for one character, by Unicode's annex 29, and the properties that the rules use.
#include <unictype.h>
#include <unigbrk.h>

#include <algorithm>
#include <utility>

#include "modules/unicodedata/unicodedata.h"

namespace fathom {
namespace {

// In the order of libunistring's values. No character has those that follow.
constexpr std::string_view kBreakNames[] = {"Other",
                                            "CR",
                                            "LF",
                                            "Control",
                                            "Extend",
                                            "Prepend",
                                            "SpacingMark",
                                            "L",
                                            "V",
                                            "T",
                                            "LV",
                                            "LVT",
                                            "Regional_Indicator",
                                            "ZWJ"};

// The viramas that join consonants into one cluster, and those consonants. libunistring 1.0 knows neither.
constexpr char32_t kLinkers[] = {0x94D,  0x9CD,  0xACD,  0xB4D,  0xC4D,   0xD4D,   0x1039,  0x17D2,  0x1A60,
                                 0x1B44, 0x1BAB, 0xA9C0, 0xAAF6, 0x10A3F, 0x11133, 0x1193E, 0x11A47, 0x11A99};
// clang-format off
constexpr std::pair<char32_t, char32_t> kConsonants[] = {
    {0x915, 0x939}, {0x958, 0x95F}, {0x978, 0x97F}, {0x995, 0x9B9}, {0x9DC, 0x9DF}, {0x9F0, 0x9F1}, {0xA95, 0xAB9},
    {0xAF9, 0xAF9}, {0xB15, 0xB39}, {0xB5C, 0xB5F}, {0xB71, 0xB71}, {0xC15, 0xC39}, {0xC58, 0xC5A}, {0xD15, 0xD3A},
    {0x1000, 0x102A}, {0x103F, 0x103F}, {0x1050, 0x1055}, {0x105A, 0x105D}, {0x1061, 0x1061}, {0x1065, 0x1066},
    {0x106E, 0x1070}, {0x1075, 0x1081}, {0x108E, 0x108E}, {0x1780, 0x17B3}, {0x1A20, 0x1A54}, {0x1B0B, 0x1B0C},
    {0x1B13, 0x1B33}, {0x1B45, 0x1B4C}, {0x1B83, 0x1BA0}, {0x1BAE, 0x1BAF}, {0x1BBB, 0x1BBD}, {0xA989, 0xA98B},
    {0xA98F, 0xA9B2}, {0xA9E0, 0xA9E4}, {0xA9E7, 0xA9EF}, {0xA9FA, 0xA9FE}, {0xAA60, 0xAA6F}, {0xAA71, 0xAA73},
    {0xAA7A, 0xAA7A}, {0xAA7E, 0xAA7F}, {0xAAE0, 0xAAEA}, {0xABC0, 0xABDA}, {0x10A00, 0x10A00}, {0x10A10, 0x10A35},
    {0x11103, 0x11126}, {0x11144, 0x11144}, {0x11147, 0x11147}, {0x11900, 0x1192F}, {0x11A00, 0x11A00},
    {0x11A0B, 0x11A32}, {0x11A50, 0x11A50}, {0x11A5C, 0x11A83},
};
// clang-format on

enum class Conjunct : uint8_t { None, Linker, Consonant, Extend };

Conjunct conjunct_of(char32_t character) {
    constexpr char32_t kNonJoiner = 0x200C;
    if (std::binary_search(std::begin(kLinkers), std::end(kLinkers), character)) return Conjunct::Linker;
    const int kind = uc_graphemeclusterbreak_property(character);
    if ((kind == GBP_EXTEND || kind == GBP_ZWJ) && character != kNonJoiner) return Conjunct::Extend;
    const auto* range = std::partition_point(std::begin(kConsonants), std::end(kConsonants),
                                             [&](const auto& each) { return each.second < character; });
    const bool is_listed = range != std::end(kConsonants) && range->first <= character;
    return is_listed && uc_is_alpha(character) ? Conjunct::Consonant : Conjunct::None;
}

// The part of a cluster that has been read.
class Cluster {
public:
    void add(char32_t character) {
        const int kind = uc_graphemeclusterbreak_property(character);
        has_odd_flags_ = kind == GBP_RI && !has_odd_flags_;
        awaits_picture_ = kind == GBP_ZWJ && is_picture_;
        is_picture_ = uc_is_property_extended_pictographic(character) || (kind == GBP_EXTEND && is_picture_);
        const Conjunct conjunct = conjunct_of(character);
        if (conjunct != Conjunct::Extend && (conjunct != Conjunct::Linker || conjunct_ != Conjunct::None))
            conjunct_ = conjunct;
        last_ = kind;
    }

    bool takes(char32_t character) const {
        const int kind = uc_graphemeclusterbreak_property(character);
        if (is_control(last_) || is_control(kind)) return last_ == GBP_CR && kind == GBP_LF;
        if (kind == GBP_EXTEND || kind == GBP_ZWJ || kind == GBP_SPACINGMARK || last_ == GBP_PREPEND) return true;
        if (last_ == GBP_L) return kind == GBP_L || kind == GBP_V || kind == GBP_LV || kind == GBP_LVT;
        if (last_ == GBP_V || last_ == GBP_LV) return kind == GBP_V || kind == GBP_T;
        if (last_ == GBP_T || last_ == GBP_LVT) return kind == GBP_T;
        if (conjunct_ == Conjunct::Linker && conjunct_of(character) == Conjunct::Consonant) return true;
        return (awaits_picture_ && uc_is_property_extended_pictographic(character)) ||
               (has_odd_flags_ && kind == GBP_RI);
    }

private:
    static bool is_control(int kind) { return kind == GBP_CR || kind == GBP_LF || kind == GBP_CONTROL; }

    int last_ = GBP_OTHER;
    Conjunct conjunct_ = Conjunct::None;
    bool is_picture_ = false;
    bool awaits_picture_ = false;
    bool has_odd_flags_ = false;
};

// Both a cluster, and an iterator over those that are left.
struct Segment : Object {
    Field<Str> text;
    size_t start;
    size_t end;

    void trace(Tracer& trace) const { trace(text); }
};

Segment* make_segment(Vm& vm, const ClassSpec& spec, Str& text, size_t start, size_t end) {
    auto* segment = vm.make<Segment>(vm.type(spec));
    segment->text = &text;
    segment->start = start;
    segment->end = end;
    return segment;
}

Str* segment_text(Vm& vm, Segment& self) { return substring(vm, *self.text, self.start, self.end); }
Str* describe_segment(Vm& vm, Segment& self) { return format_text(vm, "<Segment {}:{}>", self.start, self.end); }

constexpr Definition kSegmentDefinitions[] = {
    method<"__str__(self, /)", segment_text>(),
    method<"__repr__(self, /)", describe_segment>(),
    member<"start", &Segment::start>(),
    member<"end", &Segment::end>(),
};
constinit const ClassSpec kSegmentClass = describe_class<Segment>("unicodedata.Segment", kSegmentDefinitions);

Result<Value> next_segment(Vm& vm, Segment& self) {
    if (self.start >= self.end) return Value();
    const Str& text = *self.text;
    size_t end = self.start;
    Cluster cluster;
    do {
        vm.poll();
        cluster.add(text[end++]);
    } while (end != self.end && cluster.takes(text[end]));
    return make_segment(vm, kSegmentClass, *self.text, std::exchange(self.start, end), end);
}

constexpr Definition kIteratorDefinitions[] = {iter_self_method(), next_method<next_segment>()};
constinit const ClassSpec kIteratorClass =
    describe_class<Segment>("unicodedata.GraphemeBreakIterator", kIteratorDefinitions);

Result<Segment*> iterate_graphemes(Vm& vm, Str& text, int64_t start, Value end) {
    const auto size = static_cast<int64_t>(text.size());
    const auto position = [size](int64_t index) {
        return static_cast<size_t>(std::clamp<int64_t>(index < 0 ? index + size : index, 0, size));
    };
    return make_segment(vm, kIteratorClass, text, position(start), position(end ? TRY(to_int64(vm, end)) : size));
}

Str* break_property(Vm& vm, char32_t character) {
    return Str::from_ascii(vm, kBreakNames[uc_graphemeclusterbreak_property(character)]);
}

Str* conjunct_property(Vm& vm, char32_t character) {
    static constexpr std::string_view kNames[] = {"None", "Linker", "Consonant", "Extend"};
    return Str::from_ascii(vm, kNames[static_cast<size_t>(conjunct_of(character))]);
}

bool is_picture(Vm& /*vm*/, char32_t character) { return uc_is_property_extended_pictographic(character); }

constexpr Definition kFunctions[] = {
    function<"iter_graphemes(unistr, start=0, end=?, /)", iterate_graphemes>(),
    function<"grapheme_cluster_break(chr, /)", break_property>(),
    function<"indic_conjunct_break(chr, /)", conjunct_property>(),
    function<"extended_pictographic(chr, /)", is_picture>(),
};

}  // namespace

void add_grapheme_functions(Vm& vm, Module& module) { module.add_functions(vm, kFunctions); }

}  // namespace fathom

#include "profiles/explain/plot.h"

#include <algorithm>
#include <cmath>

#include "profiles/story/story.h"

namespace fathom::explain {
namespace {

using profiles::format_count;
using profiles::Timeline;

constexpr double kLeft = 58;
constexpr double kRight = 690;
constexpr double kTop = 22;
constexpr double kBottom = 170;

std::string number(double value) {
    const long tenths = std::lround(value * 10);
    return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

std::string point(double x, double y) { return number(x) + "," + number(y) + " "; }

std::string label(double x, double y, const char* style, const std::string& text) {
    return "<text x='" + number(x) + "' y='" + number(y) + "' class='" + style + "'>" + text + "</text>";
}

std::string shape(const char* element, const char* style, const std::string& points) {
    return std::string("<") + element + " class='" + style + "' points='" + points + "'/>";
}

// A symbol that links to its line in the source.
std::string marker(double x, double y, const char* style, const char* path, uint32_t line, uint64_t depth) {
    const std::string place = std::to_string(line);
    return "<a href='#line-" + place + "'><path class='" + style + "' d='M" + point(x, y) + path + "'><title>" + style +
           ": line " + place + ", depth " + format_count(depth) + "</title></path></a>";
}

class Plot {
public:
    explicit Plot(const profiles::Record& record) : record_(record), slices_(record.timeline.slices()) {
        // A limit far above the run would flatten it.
        constexpr double kFarthestLimit = 4;
        const auto peak = static_cast<double>(std::max<size_t>(record.peak_depth, 1));
        most_depth_ = peak;
        for (const Timeline::Slice& slice : slices_) {
            if (slice.limit <= kFarthestLimit * peak) most_depth_ = std::max<double>(most_depth_, slice.limit);
        }
    }

    std::string draw() const {
        return "<svg viewBox='0 0 760 196' role='img' aria-label='Depth over the run'>" + axes() + depth() + stack() +
               limit() + marks() + "</svg>";
    }

private:
    double x_of(size_t slice) const {
        return kLeft + (kRight - kLeft) * static_cast<double>(slice) /
                           static_cast<double>(std::max<size_t>(slices_.size(), 2) - 1);
    }
    static double height(double fraction) { return kBottom - (kBottom - kTop) * std::min(fraction, 1.0); }
    double y_of(uint64_t depth) const { return height(static_cast<double>(depth) / most_depth_); }

    // A point for each slice in which something happened.
    template <class Height>
    std::string trace(const Height& height_of) const {
        std::string points;
        for (size_t index = 0; index < slices_.size(); ++index) {
            if (slices_[index].limit != 0) points += point(x_of(index), height_of(slices_[index]));
        }
        return points;
    }

    std::string axes() const {
        return shape("polyline", "axis", point(kLeft, kTop) + point(kLeft, kBottom) + point(kRight, kBottom)) +
               label(kLeft - 6, kTop + 4, "end", format_count(static_cast<uint64_t>(most_depth_))) +
               label(kLeft - 6, (kTop + kBottom) / 2 + 4, "end", "depth") + label(kLeft - 6, kBottom + 4, "end", "0") +
               label(kLeft, kBottom + 18, "start", "start") +
               label(kRight, kBottom + 18, "end",
                     "about " + format_count(slices_.size() * record_.timeline.slice_length()) + " operations");
    }

    // A band from the lowest depth in each slice to the highest.
    std::string depth() const {
        const std::string upper = trace([&](const Timeline::Slice& slice) { return y_of(slice.highest); });
        std::string lower;
        for (size_t index = slices_.size(); index-- != 0;) {
            if (slices_[index].limit != 0) lower += point(x_of(index), y_of(slices_[index].lowest));
        }
        return shape("polygon", "depth", upper + lower);
    }

    std::string stack() const {
        const uint64_t size = record_.profile->stack.size;
        if (record_.peak_stack_bytes < size / 4) return {};
        const auto height_of = [&](const Timeline::Slice& slice) {
            return height(slice.stack_bytes / static_cast<double>(size));
        };
        return shape("polyline", "stack", trace(height_of)) +
               label(kRight + 10, kTop + 4, "stack", profiles::format_bytes(size)) +
               label(kRight + 10, (kTop + kBottom) / 2 + 4, "stack", "stack");
    }

    std::string limit() const {
        std::string path;
        uint32_t current = 0;
        for (size_t index = 0; index < slices_.size(); ++index) {
            const uint32_t next = slices_[index].limit;
            if (next == 0 || next == current) continue;
            if (current != 0 && current <= most_depth_) path += "H" + number(x_of(index));
            if (next <= most_depth_) path += "M" + point(x_of(index), y_of(next));
            current = next;
        }
        if (current != 0 && current <= most_depth_) path += "H" + number(kRight);
        const std::string text = current >= INT32_MAX
                                     ? "no limit"
                                     : "limit " + format_count(current) + (current > most_depth_ ? ", far above" : "");
        return "<path class='limit' d='" + path + "'/>" + label(kLeft + 6, y_of(current) - 6, "start", text);
    }

    std::string marks() const {
        // Closer than this they would merge into a bar.
        constexpr double kSpacing = 11;
        std::string text;
        const auto add_all = [&](Timeline::Mark Timeline::Slice::*member, const char* style, const char* path) {
            double last = 0;
            for (size_t index = 0; index < slices_.size(); ++index) {
                const Timeline::Mark& mark = slices_[index].*member;
                if (mark.depth == 0 || x_of(index) - last < kSpacing) continue;
                last = x_of(index);
                text += marker(last, y_of(mark.depth), style, path, mark.line, mark.depth);
            }
        };
        add_all(&Timeline::Slice::raised, "raise", "m-4,-1 l4,-7 l4,7 z");
        add_all(&Timeline::Slice::caught, "catch", "m-4,1 l4,7 l4,-7 z");
        if (const auto& crash = record_.crash) {
            text += marker(kRight, y_of(crash->moment.depth), "death", "m-6,-6 l12,12 m0,-12 l-12,12",
                           crash->moment.line, crash->moment.depth);
        }
        return text;
    }

    const profiles::Record& record_;
    std::span<const Timeline::Slice> slices_;
    double most_depth_;
};

}  // namespace

std::string plot_depth(const profiles::Record& record) { return Plot(record).draw(); }

}  // namespace fathom::explain

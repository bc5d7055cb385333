#include "cli/editor/draft.h"

#include <algorithm>
#include <vector>

#include "cli/editor/highlighting.h"

namespace fathom::editor {
namespace {

constexpr size_t kIndentation = 4;

}  // namespace

size_t Draft::line_end_of(size_t place) const { return std::min(text_.find('\n', place), text_.size()); }

size_t Draft::word_start() const {
    size_t place = cursor_;
    while (place != 0 && !is_word_character(text_[place - 1])) --place;
    while (place != 0 && is_word_character(text_[place - 1])) --place;
    return place;
}

size_t Draft::word_end() const {
    size_t place = cursor_;
    while (place != text_.size() && !is_word_character(text_[place])) ++place;
    while (place != text_.size() && is_word_character(text_[place])) ++place;
    return place;
}

size_t Draft::previous_stop() const {
    const TextView line = line_so_far();
    if (line.empty() || line.find_first_not_of(' ') != TextView::npos) return previous();
    return line_start() + (line.size() - 1) / kIndentation * kIndentation;
}

bool Draft::move_up() {
    const size_t start = line_start();
    if (start == 0) return false;
    cursor_ = std::min(line_start_of(start - 1) + (cursor_ - start), start - 1);
    return true;
}

bool Draft::move_down() {
    const size_t end = line_end();
    if (end == text_.size()) return false;
    cursor_ = std::min(end + 1 + (cursor_ - line_start()), line_end_of(end + 1));
    return true;
}

void Draft::insert(TextView text) {
    text_.insert(cursor_, text);
    cursor_ += text.size();
}

Text Draft::erase_to(size_t place) {
    const size_t start = std::min(place, cursor_);
    Text erased = text_.substr(start, std::max(place, cursor_) - start);
    text_.erase(start, erased.size());
    cursor_ = start;
    return erased;
}

void Draft::swap_characters() {
    if (next() < 2) return;
    cursor_ = next();
    std::swap(text_[cursor_ - 2], text_[cursor_ - 1]);
}

void Draft::indent() { insert(Text(kIndentation - line_so_far().size() % kIndentation, ' ')); }

void Draft::break_line(bool indents) {
    const TextView line = line_so_far();
    Text indentation(indents ? line.substr(0, line.find_first_not_of(U" \t")) : U"");
    if (indents) {
        const std::vector<Style> styles = highlight(text_);
        size_t end = cursor_;
        while (end != line_start() && (styles[end - 1] == Style::Comment || text_[end - 1] == ' ')) --end;
        if (end != line_start() && text_[end - 1] == ':' && styles[end - 1] == Style::Plain)
            indentation += indentation.ends_with('\t') ? Text(1, '\t') : Text(kIndentation, ' ');
    }
    insert(U'\n' + indentation);
}

}  // namespace fathom::editor

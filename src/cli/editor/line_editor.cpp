#include "cli/editor/line_editor.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "cli/editor/history.h"
#include "cli/editor/screen.h"
#include "cli/terminal_console.h"

namespace fathom::editor {
namespace {

using Kind = Console::Kind;

std::vector<Text> split(TextView text, char32_t separator) {
    std::vector<Text> parts;
    for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.emplace_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

// Down each column, then across.
std::vector<Text> tabulate(const std::vector<Text>& names, Terminal::Size size) {
    size_t width = 0;
    for (const Text& name : names) width = std::max(width, width_of(name) + 2);
    const size_t column_count = std::max<size_t>((size.columns - 1) / width, 1);
    const size_t shown_count = std::min(names.size(), column_count * std::max<size_t>(size.rows / 2, 1));
    std::vector<Text> rows((shown_count + column_count - 1) / column_count);
    for (size_t index = 0; index < shown_count; ++index)
        rows[index % rows.size()] += names[index] + Text(width - width_of(names[index]), ' ');
    if (shown_count < names.size())
        rows.push_back(decode("and " + std::to_string(names.size() - shown_count) + " more"));
    return rows;
}

bool is_printable(Key key) { return key >= ' ' && key < kUp && key != kBackspace; }

// The editing of one statement.
class Editing {
public:
    Editing(int channel, Terminal& terminal, const History& history, Text& cut_text, Prompts prompts)
        : channel_(channel),
          terminal_(terminal),
          history_(history.entries()),
          cut_text_(cut_text),
          prompts_(std::move(prompts)) {}

    // Empty if the interpreter has broken off a question, and `interjection` is what it said instead.
    std::optional<Kind> run();
    const Text& text() const { return draft_.text(); }

    ConsoleMessage interjection{Kind::End, {}};

private:
    void run_on_dumb_terminal();
    void obey(Key key);
    bool move(Key key);
    bool erase(Key key);
    void type(Key key);
    void enter();
    void paste();
    void complete();
    void recall(ptrdiff_t step, bool keeps_start);
    void search();
    Text ask(Kind question, TextView text);
    void end(std::optional<Kind> outcome);

    int channel_;
    Terminal& terminal_;
    const std::vector<Text>& history_;
    Text& cut_text_;
    Prompts prompts_;
    Screen screen_{terminal_};
    Draft draft_;
    std::vector<Text> notes_;
    size_t recalled_ = history_.size();
    Text unfinished_;  // what was being typed before any was recalled
    // For a paste that the terminal does not mark: whether keys were waiting at the last Enter, and if a line has since
    // brought its own indentation.
    bool is_indentation_tentative_ = false;
    bool brings_indentation_ = false;
    bool has_ended_ = false;
    std::optional<Kind> outcome_;
};

void Editing::end(std::optional<Kind> outcome) {
    if (!std::exchange(has_ended_, true)) outcome_ = outcome;
}

Text Editing::ask(Kind question, TextView text) {
    ConsoleMessage message{question, encode(text)};
    if (!message.send(channel_) || !message.receive(channel_)) message = {Kind::End, {}};
    if (message.kind == Kind::Answer) return decode(message.text);
    interjection = message;
    end(std::nullopt);
    return {};
}

std::optional<Kind> Editing::run() {
    terminal_.take();
    if (terminal_.is_dumb()) {
        run_on_dumb_terminal();
        return outcome_;
    }
    screen_.begin();
    screen_.show(prompts_, draft_, notes_);
    while (!has_ended_) {
        const Key key = terminal_.read_key();
        notes_.clear();
        obey(key);
        if (has_ended_ || terminal_.has_input()) continue;
        is_indentation_tentative_ = brings_indentation_ = false;
        screen_.show(prompts_, draft_, notes_);
    }
    screen_.finish(prompts_, draft_);
    terminal_.give_back();
    terminal_.write("\n");
    return outcome_;
}

void Editing::run_on_dumb_terminal() {
    terminal_.write(encode(prompts_.first));
    while (!has_ended_) {
        const Key key = terminal_.read_key();
        if (key == kInterrupt || key == kHangUp) {
            terminal_.write("\n");
            end(key == kInterrupt ? Kind::Cancelled : text().empty() ? Kind::End : Kind::Statement);
        } else if (key == '\n' && ask(Kind::NeedsMore, text()).empty()) {
            end(Kind::Statement);
        } else if (key < kUp) {
            draft_.insert({&key, 1});
            if (key == '\n') terminal_.write(encode(prompts_.further));
        }
    }
}

void Editing::obey(Key key) {
    if (move(key) || erase(key)) return;
    switch (key) {
        case '\r':
        case '\n': return enter();
        case alt('\r'):
        case alt('\n'): return end(Kind::Statement);
        case '\t':
            if (is_indentation_tentative_) return type(key);
            return draft_.is_in_indentation() ? draft_.indent() : complete();
        case kPasteStart: return paste();
        case kPageUp: return recall(-1, true);
        case kPageDown: return recall(1, true);
        case control('R'): return search();
        case control('T'): return draft_.swap_characters();
        case control('Y'): return draft_.insert(cut_text_);
        case control('L'): return screen_.clear();
        case kResize: return screen_.erase();
        case kResume: return screen_.begin();
        case kInterrupt: return end(Kind::Cancelled);
        case control('D'):
        case kHangUp: return end(Kind::End);
        default:
            if (is_printable(key)) type(key);
    }
}

bool Editing::move(Key key) {
    switch (key) {
        case kLeft:
        case control('B'): draft_.move_to(draft_.previous()); break;
        case kRight:
        case control('F'): draft_.move_to(draft_.next()); break;
        case kHome:
        case control('A'): draft_.move_to(draft_.line_start()); break;
        case kEnd:
        case control('E'): draft_.move_to(draft_.line_end()); break;
        case alt(kLeft):
        case alt('b'): draft_.move_to(draft_.word_start()); break;
        case alt(kRight):
        case alt('f'): draft_.move_to(draft_.word_end()); break;
        case kUp:
        case control('P'):
            if (key != kUp || !draft_.move_up()) recall(-1, false);
            break;
        case kDown:
        case control('N'):
            if (key != kDown || !draft_.move_down()) recall(1, false);
            break;
        default: return false;
    }
    return true;
}

bool Editing::erase(Key key) {
    switch (key) {
        case kBackspace:
        case control('H'): draft_.erase_to(draft_.previous_stop()); break;
        case kDelete:
        case control('D'):
            if (text().empty()) return false;
            draft_.erase_to(draft_.next());
            break;
        case control('K'): cut_text_ = draft_.erase_to(std::max(draft_.line_end(), draft_.next())); break;
        case control('U'): cut_text_ = draft_.erase_to(draft_.line_start()); break;
        case alt(kBackspace):
        case control('W'): cut_text_ = draft_.erase_to(draft_.word_start()); break;
        case alt(kDelete):
        case alt('d'): cut_text_ = draft_.erase_to(draft_.word_end()); break;
        default: return false;
    }
    is_indentation_tentative_ = false;
    return true;
}

void Editing::type(Key key) {
    if (std::exchange(is_indentation_tentative_, false) && (key == ' ' || key == '\t')) {
        draft_.erase_to(draft_.line_start());
        brings_indentation_ = true;
    }
    draft_.insert({&key, 1});
}

void Editing::enter() {
    const bool is_on_last_line = draft_.line_end() == text().size();
    if (is_on_last_line && ask(Kind::NeedsMore, text()).empty()) return end(Kind::Statement);
    draft_.break_line(!brings_indentation_);
    is_indentation_tentative_ = terminal_.has_input();
}

// Nothing in it is obeyed, so nothing runs until Enter.
void Editing::paste() {
    Text pasted;
    for (Key key = terminal_.read_key(); key != kPasteEnd; key = terminal_.read_key()) {
        if (key == kInterrupt || key == kHangUp) return obey(key);
        if (is_printable(key) || key == '\t' || key == '\n') pasted += key;
        if (key == '\r') pasted += '\n';
    }
    if (pasted.starts_with(' ') && draft_.is_in_indentation()) draft_.erase_to(draft_.line_start());
    draft_.insert(pasted);
}

// The answer is the start of a name, and then each way to finish it.
void Editing::complete() {
    std::vector<Text> names = split(ask(Kind::Completions, draft_.line_so_far()), '\n');
    if (names.size() < 2) return;
    const Text start = std::move(names.front());
    names.erase(names.begin());
    TextView common = names.front();
    for (const Text& name : names)
        common = common.substr(0, static_cast<size_t>(std::ranges::mismatch(common, name).in1 - common.begin()));
    if (common.size() > start.size()) return draft_.insert(common.substr(start.size()));
    if (names.size() > 1) notes_ = tabulate(names, terminal_.size());
}

// With `keeps_start`, it passes over the entries that do not start with what lies before the cursor.
void Editing::recall(ptrdiff_t step, bool keeps_start) {
    if (recalled_ == history_.size()) unfinished_ = text();
    const Text start = text().substr(0, keeps_start ? draft_.cursor() : 0);
    for (size_t index = recalled_; (index += static_cast<size_t>(step)) <= history_.size();) {
        const Text& entry = index == history_.size() ? unfinished_ : history_[index];
        if (!entry.starts_with(start)) continue;
        recalled_ = index;
        draft_.replace(entry);
        if (keeps_start) draft_.move_to(start.size());
        return;
    }
}

// Backward through the history, as the sought text is typed. Any other key ends that, and is then obeyed.
void Editing::search() {
    const Text before = text();
    if (recalled_ == history_.size()) unfinished_ = before;
    Text sought;
    for (bool has_failed = false;;) {
        const Text label = has_failed ? U"(not found `" : U"(search `";
        screen_.show({label + sought + U"') ", prompts_.further}, draft_, {});
        const Key key = terminal_.read_key();
        if (key == control('G')) return draft_.replace(before);
        if (key == kBackspace || key == control('H')) {
            if (!sought.empty()) sought.pop_back();
        } else if (is_printable(key)) {
            sought += key;
        } else if (key != control('R')) {
            return obey(key);
        }
        size_t index = key == control('R') ? recalled_ : std::min(recalled_ + 1, history_.size());
        while (index != 0 && history_[index - 1].find(sought) == Text::npos) --index;
        has_failed = index == 0;
        if (!has_failed) draft_.replace(history_[recalled_ = index - 1]);
    }
}

}  // namespace

void serve_statements(int channel) {
    Terminal terminal(channel);
    History history;
    Text cut_text;
    ConsoleMessage message;
    for (bool is_open = message.receive(channel); is_open && message.kind == Kind::Prompts;) {
        const std::vector<Text> prompts = split(decode(message.text), '\0');
        Editing editing(channel, terminal, history, cut_text, {prompts.front(), prompts.back()});
        const std::optional<Kind> outcome = editing.run();
        message = editing.interjection;
        if (!outcome) continue;
        if (outcome == Kind::Statement) history.add(editing.text());
        is_open = ConsoleMessage{*outcome, encode(editing.text())}.send(channel) && message.receive(channel);
    }
}

}  // namespace fathom::editor

// See line_editor.h. Signals are read from a descriptor: libedit's own handlers pass them on to the whole process
// group.
#include "cli/line_editor.h"

#include <histedit.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>
#include <string>

#include "cli/terminal_console.h"

namespace fathom {
namespace {

using Kind = Console::Reply::Kind;

constexpr int kHistorySize = 1000;

class LineEditor {
public:
    explicit LineEditor(int channel);
    LineEditor(const LineEditor&) = delete;
    LineEditor& operator=(const LineEditor&) = delete;
    ~LineEditor();

    Kind edit(const std::string& prompt, std::string& line);

private:
    static LineEditor& owner_of(EditLine* editor);
    static char* give_prompt(EditLine* editor) { return owner_of(editor).prompt_.data(); }
    static int give_character(EditLine* editor, wchar_t* character);

    int take_signal() const;
    bool wait_for_key();
    void remember(const std::string& line);

    int channel_;
    int signals_ = -1;
    std::FILE* screen_ = isatty(STDOUT_FILENO) != 0 ? stdout : stderr;
    EditLine* editor_ = el_init("fathom", stdin, screen_, stderr);
    History* history_ = history_init();
    std::string history_path_;
    std::string prompt_;
    bool is_cancelled_ = false;
};

LineEditor::LineEditor(int channel) : channel_(channel) {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGWINCH, SIGCONT}) sigaddset(&signals, signal);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    signals_ = signalfd(-1, &signals, SFD_NONBLOCK);

    HistEvent event;
    history(history_, &event, H_SETSIZE, kHistorySize);
    history(history_, &event, H_SETUNIQUE, 1);
    if (const char* home = std::getenv("HOME")) {
        history_path_ = std::string(home) + "/.fathom_history";
        history(history_, &event, H_LOAD, history_path_.c_str());
    }
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_HIST, history, history_);
    // As for readline, \1 marks what takes no room on the screen.
    el_set(editor_, EL_PROMPT_ESC, give_prompt, '\1');
    el_set(editor_, EL_GETCFN, give_character);
    el_set(editor_, EL_BIND, "^I", "ed-insert", nullptr);
    el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
    el_end(editor_);
    history_end(history_);
    close(signals_);
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
    void* owner = nullptr;
    el_get(editor, EL_CLIENTDATA, &owner);
    return *static_cast<LineEditor*>(owner);
}

// Zero if none is pending.
int LineEditor::take_signal() const {
    signalfd_siginfo signal{};
    return read(signals_, &signal, sizeof(signal)) > 0 ? static_cast<int>(signal.ssi_signo) : 0;
}

// False on Ctrl-C, or if the interpreter has gone.
bool LineEditor::wait_for_key() {
    while (!is_cancelled_) {
        pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {channel_, POLLIN, 0}, {signals_, POLLIN, 0}};
        if ((poll(sources, std::size(sources), -1) < 0 && errno != EINTR) || sources[1].revents != 0) break;
        switch (take_signal()) {
            case SIGINT: is_cancelled_ = true; break;
            case SIGWINCH: el_resize(editor_); break;
            case SIGCONT:  // the shell has had the terminal
                el_set(editor_, EL_PREP_TERM, 0);
                el_set(editor_, EL_PREP_TERM, 1);
                el_set(editor_, EL_REFRESH);
                break;
            default:
                if (sources[0].revents != 0) return true;
        }
    }
    return false;
}

// Returns 1 with a character, and 0 to end the line. Bytes that are not UTF-8 are dropped.
int LineEditor::give_character(EditLine* editor, wchar_t* character) {
    constexpr auto kInvalid = static_cast<size_t>(-1);
    constexpr auto kIncomplete = static_cast<size_t>(-2);
    std::mbstate_t state{};
    for (char byte = 0; owner_of(editor).wait_for_key() && read(STDIN_FILENO, &byte, 1) == 1;) {
        const size_t outcome = std::mbrtowc(character, &byte, 1, &state);
        if (outcome == kInvalid) {
            state = {};
        } else if (outcome != kIncomplete) {
            return 1;
        }
    }
    return 0;
}

void LineEditor::remember(const std::string& line) {
    if (line.find_first_not_of(" \t") == std::string::npos) return;
    HistEvent event;
    history(history_, &event, H_ENTER, line.c_str());
    if (!history_path_.empty()) history(history_, &event, H_SAVE, history_path_.c_str());
}

Kind LineEditor::edit(const std::string& prompt, std::string& line) {
    prompt_ = prompt;
    for (char& byte : prompt_) byte = byte == '\2' ? '\1' : byte;
    is_cancelled_ = false;
    while (take_signal() != 0) el_resize(editor_);  // a Ctrl-C among them was for the last statement
    el_set(editor_, EL_PREP_TERM, 1);               // before the prompt invites any typing
    int count = 0;
    const char* text = el_gets(editor_, &count);
    el_set(editor_, EL_PREP_TERM, 0);
    if (text == nullptr || is_cancelled_) {
        std::fputc('\n', screen_);
        std::fflush(screen_);
        return is_cancelled_ ? Kind::Cancelled : Kind::End;
    }
    line = text;
    if (line.ends_with('\n')) line.pop_back();
    remember(line);
    return Kind::Line;
}

}  // namespace

void serve_lines(int channel) {
    // Python's side is UTF-8 whatever the locale.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::setlocale(LC_CTYPE, "");
    LineEditor editor(channel);
    for (ConsoleMessage question; question.receive(channel);) {
        ConsoleMessage answer;
        answer.kind = editor.edit(question.text, answer.text);
        if (!answer.send(channel)) break;
    }
}

}  // namespace fathom

// Timers that call Budget::tick(), so that a time limit holds however few steps the work counts.
#pragma once

#include <memory>

namespace fathom {

class Budget;

// For a process that Fathom owns, and that has one thread: a signal for every 10 ms of CPU time.
class SignalTicker {
public:
    // Where a run that does not poll may be cut. Anywhere, only if no program will run in its heap again.
    enum class Cutting : bool { InLibraries, Anywhere };

    // Once, before the jail. A forked child inherits this. In any other process, a ticker does nothing.
    static void prepare();

    SignalTicker(Budget& budget, Cutting cutting);
    SignalTicker(const SignalTicker&) = delete;
    SignalTicker& operator=(const SignalTicker&) = delete;
    ~SignalTicker();
};

// For a caller's process, whose signals are not Fathom's to take: a thread, which sleeps unless a Watch lives.
class ThreadTicker {
public:
    // Lives on the thread that runs, while it does.
    class Watch {
    public:
        Watch(ThreadTicker& ticker, Budget& budget);
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch();

    private:
        ThreadTicker& ticker_;
    };

    ThreadTicker();
    ~ThreadTicker();

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace fathom

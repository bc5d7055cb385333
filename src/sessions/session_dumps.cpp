// What a session records of its own settings, and how it is dumped and replayed. See docs/dumps.md.
#include <algorithm>

#include "base/clock.h"
#include "runtime/internals.h"
#include "sessions/replay/fingerprint.h"
#include "sessions/session_runner.h"

namespace fathom {
namespace {

constexpr size_t kLargestLevelCount = INT32_MAX;

// In the order of a "settings" message, under the names that a "load" message has for them.
void for_each_limit(Limits& limits, SessionSettings& settings, FunctionRef<void(std::string_view, uint64_t&)> visit) {
    visit("time_limit", limits.nanoseconds);
    visit("step_limit", limits.steps);
    visit("memory_limit", limits.memory);
    visit("output_limit", limits.output);
    visit("value_limit", settings.value_limit);
    visit("call_limit", settings.call_limit);
    visit("wall_limit", settings.wall_nanoseconds);
    visit("write_limit", settings.write_limit);
}

uint64_t fingerprint_of(Vm& vm) {
    if (!vm.internals().is_initialized) return 0;
    const Budget::Lenient lenient(vm);
    vm.heap.enter();
    const uint64_t fingerprint = take_fingerprint(vm);
    vm.heap.leave();
    return fingerprint;
}

}  // namespace

void SessionRunner::start_host() {
    runner_.start_host();
    runner_.host_.replace_output(link_.output.open(kStandardOutput), link_.output.open(kStandardError));
    folders_.take_over(runner_.host_.files());
}

void SessionRunner::record_beginning() {
    reply_.begin_message("begin");
    reply_.text(job_.seed ? std::to_string(*job_.seed) : "");
    reply_.quantity(job_.recursion_limit);
    reply_.quantity(job_.int_digits_limit);
    reply_.bytes(trial_.prelude);
    reply_.texts(job_.environment);
    link_.record(Subject::Message, reply_.finish());
    start_host();
    link_.readings.begin();
}

bool SessionRunner::replay_beginning() {
    WireReader reader(link_.take(Subject::Message).value_or(""));
    const bool is_beginning = reader.begin_message() == "begin";
    const std::string seed(reader.text());
    job_.seed = seed.empty() ? std::nullopt : std::optional(std::strtoull(seed.c_str(), nullptr, 10));
    job_.recursion_limit = std::clamp<uint64_t>(reader.quantity(), 1, kLargestLevelCount);
    job_.int_digits_limit = std::min(reader.quantity(), kLargestLevelCount);
    trial_.prelude = reader.bytes();
    std::vector<std::string> environment = reader.texts();
    has_new_environment_ = environment != job_.environment;
    job_.environment = std::move(environment);
    link_.readings.refresh_file_clock();
    start_host();
    return is_beginning && reader.is_sound() && link_.readings.begin();
}

void SessionRunner::publish_settings() {
    WireWriter writer;
    writer.begin_message("settings");
    for_each_limit(usual_limits_, settings_, [&](std::string_view, uint64_t& limit) { writer.quantity(limit); });
    writer.boolean(settings_.cuts_output);
    writer.texts(package_folders_);
    folders_.describe(writer);
    const std::string_view message = writer.finish();
    link_.record(Subject::Message, message);
    WireReader reader(message);
    reader.begin_message();
    adopt_settings(reader);
}

bool SessionRunner::adopt_settings(WireReader& reader) {
    for_each_limit(usual_limits_, settings_, [&](std::string_view, uint64_t& limit) { limit = reader.quantity(); });
    settings_.cuts_output = reader.boolean();
    package_folders_ = reader.texts();
    folders_.mount(runner_.host_.files(), reader);
    folders_.write_limit = settings_.write_limit;
    link_.value_limit = settings_.value_limit;
    return reader.is_sound();
}

std::string_view SessionRunner::dump() {
    if (link_.journal.is_full()) {
        begin_reply(-EFBIG).quantity(link_.journal.limit());
        return reply_.finish();
    }
    hold();
    runner_.host_.deliver();
    const TimeSpent spent = held_.value_or(TimeSpent{});
    const Limits& limits = job_.limits;
    std::string ending;
    for (const uint64_t number :
         {fingerprint_of(vm_), link_.glance_at(Clock::Real), link_.glance_at(Clock::Monotonic), spent.cpu_nanoseconds,
          spent.nanoseconds_asleep, spent.wall_nanoseconds_left, limits.steps - std::min(limits.steps, vm_.steps())}) {
        put_number(ending, number);
    }
    begin_reply(0).bytes(link_.journal.dump(link_.progress(), ending));
    return reply_.finish();
}

// A dump can make a limit stricter than the loader's, and never looser.
std::string_view SessionRunner::load(WireReader& reader) {
    if (link_.progress() != 0) return refuse("the session has run already");
    number_of_load_ = reader.quantity();
    const std::string_view dump = reader.bytes();
    link_.set_deadline(saturating_add(read_clock(CLOCK_MONOTONIC), reader.quantity()));
    const std::vector<std::string> fixed = reader.texts();
    const auto is_fixed = [&](std::string_view name) { return std::ranges::count(fixed, name) != 0; };
    std::vector<uint64_t> own;
    for_each_limit(usual_limits_, settings_, [&](std::string_view, uint64_t& limit) { own.push_back(limit); });
    const bool cuts_output = settings_.cuts_output;

    if (const std::string failure = link_.journal.open(dump); !failure.empty()) return refuse(failure);
    if (const std::string failure = replay(); !failure.empty()) return refuse(failure);

    auto next = own.begin();
    for_each_limit(usual_limits_, settings_, [&](std::string_view name, uint64_t& limit) {
        limit = is_fixed(name) ? *next : std::min(limit, *next);
        ++next;
    });
    if (is_fixed("truncate_output")) settings_.cuts_output = cuts_output;
    for (const std::string& folder : std::span(job_.import_paths).subspan(1)) {
        if (std::ranges::count(package_folders_, folder) == 0) package_folders_.push_back(folder);
    }
    publish_settings();
    if (held_) limit_paused_run();

    reply_.begin_message("loaded");
    for (const uint64_t limit : {usual_limits_.nanoseconds, settings_.value_limit, settings_.call_limit})
        reply_.quantity(limit);
    link_.write_open_calls(reply_);
    return reply_.finish();
}

void SessionRunner::limit_paused_run() {
    Limits& limits = job_.limits;
    const uint64_t spent = held_->cpu_nanoseconds + held_->nanoseconds_asleep;
    limits.nanoseconds = std::min(limits.nanoseconds, saturating_add(spent, usual_limits_.nanoseconds));
    limits.steps = saturating_add(vm_.steps(), std::min(limits.steps, usual_limits_.steps));
    held_->wall_nanoseconds_left = std::min(held_->wall_nanoseconds_left, settings_.wall_nanoseconds);
    vm_.set_limits(limits);
}

// Returns why it cannot, or else nothing.
std::string SessionRunner::replay() {
    const size_t memory_limit = usual_limits_.memory;
    const size_t value_limit = settings_.value_limit;
    link_.begin_replay();
    if (!replay_beginning()) return "it is damaged: its entries are malformed";
    reply_.begin_message("go");
    const std::string go(reply_.finish());
    while (!has_ended_ && link_.divergence() == nullptr && !link_.journal.has_missed() && link_.time_left() != 0) {
        const std::optional<std::string_view> message = link_.take(Subject::Message);
        if (WireReader reader(message.value_or("")); reader.begin_message() == "settings") {
            has_ended_ = !adopt_settings(reader);
            recorded_memory_limit_ = std::exchange(usual_limits_.memory, memory_limit);
            link_.value_limit = std::min(link_.value_limit, value_limit);
        } else if (message) {
            obey(*message);
        } else if (const std::optional<std::string_view> ending = link_.take(Subject::End)) {
            if (!link_.journal.has_missed()) return end_replay(*ending);
        } else if (is_running()) {
            obey(go);
        } else {
            break;
        }
    }
    const std::string where = "its replay, in run " + std::to_string(run_count_) + ", ";
    if (link_.divergence() != nullptr) return where + link_.divergence();
    if (link_.time_left() == 0) return where + "took longer than replay_limit allows";
    if (runner_.result_.verdict == Verdict::MemoryLimit) return where + "needed more than the memory limit";
    return has_ended_ ? "it is damaged: its entries are malformed" : where + "took another course than the session had";
}

std::string SessionRunner::end_replay(std::string_view ending) {
    const auto next = [&] { return take_number(ending).value_or(0); };
    const auto next_time = [&] { return std::min<uint64_t>(next(), uint64_t{1} << 62); };
    if (next() != fingerprint_of(vm_)) return "its replay came to other data than the session had";
    const uint64_t real_time = next_time();
    link_.readings.go_on_from(static_cast<int64_t>(real_time), static_cast<int64_t>(next_time()));
    held_.reset();
    if (is_running()) held_ = {next_time(), next_time(), next()};
    job_.limits.steps = next();
    usual_limits_.memory = recorded_memory_limit_;
    link_.end_replay();
    return {};
}

}  // namespace fathom

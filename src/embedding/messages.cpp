#include "embedding/messages.h"

#include <algorithm>

#include "embedding/records.h"

namespace fathom::v1 {
namespace {

constexpr size_t kEnding = 10;  // its place in a result

constexpr double kNanosecondsPerSecond = 1e9;

void write_exception(WireWriter& writer, uint64_t ticket, const HostError& error) {
    for (const auto& [name, value] : error.attributes()) {
        if (!name.is<std::string>())
            return write_exception(writer, ticket, {"TypeError", "an attribute's name must be text"});
    }
    writer.begin_message("raise");
    writer.quantity(ticket);
    const List family{Value(List{error.type(), List{}})};
    write_value(writer, List{family, List{error.what()}, error.what(), error.attributes()}, INT32_MAX);
}

}  // namespace

bool has_kind(const List& message, std::string_view kind) {
    return !message.empty() && message[0].is<std::string>() && message[0].as<std::string>() == kind;
}

uint64_t to_nanoseconds(double seconds) {
    if (!(seconds > 0)) throw Error("a time limit must be a positive number of seconds");
    return static_cast<uint64_t>(std::min(seconds * kNanosecondsPerSecond, 0x1p62));
}

void write_seconds(WireWriter& writer, std::optional<double> seconds) {
    writer.quantity(seconds ? to_nanoseconds(*seconds) : kNoLimit);
}

void write_tool(WireWriter& writer, const std::string& name, const Tool& tool) {
    constexpr int kPositionalOrKeyword = 1;
    const auto text_or_none = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
    List rows;
    for (const Tool::Parameter& each : tool.parameters.value_or(std::vector<Tool::Parameter>())) {
        const Value usual = each.default_value ? Value(List(1, *each.default_value)) : Value();
        rows.emplace_back(List{each.name, kPositionalOrKeyword, usual, text_or_none(each.annotation)});
    }
    const Value signature = tool.parameters ? Value(List{rows, None{}}) : Value();
    write_value(writer, List{name, tool.awaitable ? "awaitable" : "plain", text_or_none(tool.docstring), signature},
                INT32_MAX);
}

void write_answer(WireWriter& writer, const Outcome& outcome, size_t value_limit) {
    const auto raise = [&](const HostError& error) { write_exception(writer, outcome.ticket, error); };
    try {
        if (outcome.failure) std::rethrow_exception(outcome.failure);
        writer.begin_message("return");
        writer.quantity(outcome.ticket);
        write_value(writer, outcome.value, value_limit);
    } catch (const HostError& error) {
        raise(error);
    } catch (const std::invalid_argument& error) {
        raise({"ValueError", error.what()});
    } catch (const std::out_of_range& error) {
        raise({"IndexError", error.what()});
    } catch (const std::bad_variant_access&) {
        raise({"TypeError", "the host function was given an argument of a wrong type"});
    } catch (const std::exception& error) {
        raise({"RuntimeError", error.what()});
    }
}

std::vector<std::string> options_for_loading(const SessionOptions& options) {
    const Limits& limits = options.limits;
    if (!options.files.empty() || options.prelude || options.seed || limits.recursion || limits.int_digits)
        throw Error("a dump has its own files, prelude, seed, and limits on recursion and digits");
    const std::pair<const char*, bool> all[] = {
        {"time_limit", limits.seconds.has_value()},       {"step_limit", limits.steps.has_value()},
        {"memory_limit", limits.memory.has_value()},      {"output_limit", limits.output.has_value()},
        {"value_limit", options.value_limit.has_value()}, {"call_limit", options.call_limit.has_value()},
        {"wall_limit", options.wall_seconds.has_value()}, {"write_limit", options.write_limit.has_value()},
        {"truncate_output", options.truncate_output},
    };
    std::vector<std::string> names;
    for (const auto& [name, is_set] : all) {
        if (is_set) names.emplace_back(name);
    }
    return names;
}

uint64_t quantity_in(const List& message, size_t index) {
    if (index < message.size() && message[index].is<None>()) return kNoLimit;
    return static_cast<uint64_t>(part_of<int64_t>(message, index));
}

Result read_result(List& message) {
    Result result;
    result.output = part_of<std::string>(message, 3);
    result.error_output = part_of<std::string>(message, 4);
    result.truncated = part_of<bool>(message, 5);
    result.steps = quantity_in(message, 6);
    result.cpu_seconds = static_cast<double>(quantity_in(message, 7)) / kNanosecondsPerSecond;
    result.peak_memory = quantity_in(message, 8);
    result.max_depth = quantity_in(message, 9);
    result.value = std::move(message[1]);
    if (message[2].is<std::string>()) result.display = message[2].as<std::string>();
    if (message.size() > kEnding && message[kEnding].is<None>()) return result;

    const auto& ending = part_of<List>(message, kEnding);
    result.status = find_status(part_of<std::string>(ending, 0)).value_or(Status::InternalError);
    if (result.status == Status::Paused) throw Broken{"sent a broken result"};
    result.exit_code = static_cast<int>(part_of<int64_t>(ending, 1));
    result.detail = part_of<std::string>(ending, 2);
    result.missing_module = part_of<std::string>(ending, 3);
    result.unsupported = part_of<std::string>(ending, 7);
    if (const auto& type = part_of<std::string>(ending, 4); !type.empty()) {
        result.exception = {type, part_of<std::string>(ending, 5), quantity_in(ending, 6)};
    }
    return result;
}

bool ends_session(const List& message) {
    if (message[kEnding].is<None>()) return false;
    const auto& ending = message[kEnding].as<List>();
    const Status status = find_status(ending[0].as<std::string>()).value_or(Status::InternalError);
    return status == Status::MemoryLimit || status == Status::InternalError || ending.back() == true;
}

std::pair<uint64_t, Call> read_call(const List& message) {
    return {quantity_in(message, 1),
            {part_of<std::string>(message, 2), part_of<List>(message, 3), part_of<Dict>(message, 4)}};
}

void tell_news(const Value& news, const OutputHandler& on_output) {
    if (!news.is<List>() || !on_output) return;
    const List& parts = news.as<List>();
    for (size_t index = 0; index < parts.size(); index += 2) {
        on_output(part_of<int64_t>(parts, index) == 1 ? Stream::Output : Stream::Error,
                  part_of<std::string>(parts, index + 1));
    }
}

}  // namespace fathom::v1

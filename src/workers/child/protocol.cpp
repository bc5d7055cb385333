// See protocol.h. Each message lists its fields once, in a transfer() that serves both directions.
#include "workers/child/protocol.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <type_traits>

#include "machine/descriptors.h"

namespace fathom {
namespace {

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

void transfer(auto& wire, Grant& grant) { wire(grant.folder, grant.access); }
void transfer(auto& wire, NamedFile& file) { wire(file.name, file.contents); }
void transfer(auto& wire, Limits& limits) { wire(limits.nanoseconds, limits.steps, limits.memory, limits.output); }
void transfer(auto& wire, SessionSettings& settings) {
    wire(settings.value_limit, settings.record_limit, settings.call_limit, settings.wall_nanoseconds,
         settings.write_limit, settings.cuts_output);
}
void transfer(auto& wire, JitOptions& jit) { wire(jit.is_enabled, jit.is_eager, jit.exit_seed); }
void transfer(auto& wire, Handover& handover) {
    wire(handover.is_possible, handover.is_python_newer, handover.unmet_needs);
}
void transfer(auto& wire, CallRecord& call) {
    wire(call.text, call.output_size, call.error_size, call.steps, call.nanoseconds);
}
void transfer(auto& wire, RunResult::Exception& raised) { wire(raised.type, raised.message, raised.line); }

void transfer(auto& wire, RunResult::Prediction& prediction) {
    wire(prediction.profile, prediction.crash, prediction.line, prediction.cause, prediction.is_uncertain,
         prediction.is_from_model);
}

void transfer(auto& wire, WorkerSetup& setup) {
    Job& job = setup.common;
    wire(job.import_paths, job.grants, job.environment, job.limits, job.handover, job.jit, setup.is_jailed,
         setup.preloads, setup.compiled_packages, setup.serves_sessions);
}

void transfer(auto& wire, Request& request) {
    auto& [job, trial] = request;
    wire(job.source, job.limits, job.recursion_limit, job.int_digits_limit, job.seed, job.profile, job.handover);
    wire(trial.input, trial.prelude, trial.files, trial.wanted_files, trial.plan, trial.call_count,
         trial.total_nanoseconds);
}

void transfer(auto& wire, Reply& reply) {
    auto& [result, output] = reply;
    wire(result.verdict, result.exit_code, result.exception, result.prediction, result.detail, result.missing_module,
         result.steps, result.cpu_seconds, result.seconds_asleep, result.peak_memory, result.max_depth);
    wire(result.unsupported, result.suspect, result.needs);
    wire(output.standard_output, output.standard_error, output.calls, output.report, output.files,
         output.has_run_program, output.has_reached_end, output.is_full);
}

class Encoder {
public:
    void operator()(const auto&... fields) { (put(fields), ...); }

    std::string finish() {
        const MessageLength length = bytes_.size() - sizeof(length);
        std::memcpy(bytes_.data(), &length, sizeof(length));
        return std::move(bytes_);
    }

private:
    template <class T>
    void put(const T& field) {
        if constexpr (Plain<T>) {
            bytes_.append(reinterpret_cast<const char*>(&field), sizeof(field));
        } else {
            transfer(*this, const_cast<T&>(field));
        }
    }
    void put(const std::string& text) {
        put(text.size());
        bytes_ += text;
    }
    template <class T>
    void put(const std::optional<T>& field) {
        put(field.has_value());
        if (field) put(*field);
    }
    template <class T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items) put(item);
    }

    std::string bytes_ = std::string(sizeof(MessageLength), '\0');
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    void operator()(auto&... fields) { (take(fields), ...); }
    bool has_succeeded() const { return is_sound_ && rest_.empty(); }

private:
    std::string_view take_bytes(size_t count) {
        is_sound_ = is_sound_ && count <= rest_.size();
        const std::string_view bytes = rest_.substr(0, is_sound_ ? count : 0);
        rest_.remove_prefix(bytes.size());
        return bytes;
    }
    template <class T>
    T take_plain() {
        T value{};
        take_bytes(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
        return value;
    }

    template <class T>
    void take(T& field) {
        if constexpr (Plain<T>) {
            field = take_plain<T>();
        } else {
            transfer(*this, field);
        }
    }
    void take(bool& flag) { flag = take_plain<uint8_t>() != 0; }
    void take(std::string& text) { text = take_bytes(take_plain<size_t>()); }
    template <class T>
    void take(std::optional<T>& field) {
        field.reset();
        if (take_plain<uint8_t>() != 0) take(field.emplace(T{}));
    }
    template <class T>
    void take(std::vector<T>& items) {
        items.clear();
        for (auto count = take_plain<size_t>(); count != 0 && is_sound_; --count) take(items.emplace_back());
    }

    std::string_view rest_;
    bool is_sound_ = true;
};

std::string encode_message(const auto& message) {
    Encoder encoder;
    encoder(message);
    return encoder.finish();
}

bool decode_message(std::string_view bytes, auto& message) {
    Decoder decoder(bytes);
    decoder(message);
    return decoder.has_succeeded();
}

bool read_fully(int descriptor, char* bytes, size_t size) {
    while (size != 0) {
        const ssize_t count = read(descriptor, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        bytes += count;
        size -= static_cast<size_t>(count);
    }
    return true;
}

}  // namespace

std::string encode(const WorkerSetup& setup) { return encode_message(setup); }
std::string encode(const Request& request) { return encode_message(request); }
std::string encode(const Reply& reply) { return encode_message(reply); }
std::string encode(const SessionSettings& settings) { return encode_message(settings); }
std::string encode(const std::vector<std::string>& texts) { return encode_message(texts); }
std::string encode(const std::string& text) { return encode_message(text); }

bool decode(std::string_view bytes, WorkerSetup& setup) { return decode_message(bytes, setup); }
bool decode(std::string_view bytes, Request& request) { return decode_message(bytes, request); }
bool decode(std::string_view bytes, Reply& reply) { return decode_message(bytes, reply); }
bool decode(std::string_view bytes, SessionSettings& settings) { return decode_message(bytes, settings); }
bool decode(std::string_view bytes, std::vector<std::string>& texts) { return decode_message(bytes, texts); }
bool decode(std::string_view bytes, std::string& text) { return decode_message(bytes, text); }

std::optional<std::string> receive_message(int socket) {
    MessageLength length = 0;
    if (!read_fully(socket, reinterpret_cast<char*>(&length), sizeof(length))) return std::nullopt;
    std::string bytes(length, '\0');
    if (!read_fully(socket, bytes.data(), bytes.size())) return std::nullopt;
    return bytes;
}

bool send_descriptor(int socket, int descriptor) {
    const char byte = 0;
    return descriptor >= 0 && send_with_descriptor(socket, {&byte, 1}, descriptor) == 1;
}

int receive_descriptor(int socket) {
    char byte = 0;
    Descriptor descriptor;
    receive_with_descriptor(socket, {&byte, 1}, descriptor);
    return descriptor.release();
}

}  // namespace fathom

// See messages.h.
#include "workers/cpython/messages.h"

#include <fcntl.h>
#include <sys/random.h>

#include <algorithm>
#include <filesystem>

#include "machine/errors.h"
#include "workers/cpython/scratch_folder.h"

namespace fathom {
namespace {

using Texts = std::vector<std::string>;

constexpr size_t kTokenSize = 16;

const char* name_of(Job::Form form) {
    return form == Job::Form::File ? "file" : form == Job::Form::Text ? "text" : "module";
}

}  // namespace

size_t weight_of(const ChildMessage& message) {
    size_t weight = sizeof(message);
    for (const std::string& text : message) weight += sizeof(text) + text.size();
    return weight;
}

uint64_t number_in(const std::string& digits) { return std::strtoull(digits.c_str(), nullptr, 10); }

ChildMessages::ChildMessages(size_t longest) : longest_(longest), token_(kTokenSize, '\0') {
    if (getrandom(token_.data(), token_.size(), 0) != std::ssize(token_)) throw UsageError(with_reason("getrandom"));
}

std::string ChildMessages::describe(const Request& request, bool is_single) const {
    const auto& [job, trial] = request;
    Job naming;
    name_main_program(naming);
    const Job& named = is_single ? job : naming;
    Texts file_names;
    file_names.reserve(trial.files.size());
    for (const NamedFile& file : trial.files) file_names.push_back(file.name);
    Texts served_folders;
    for (const Grant& grant : named.grants) {
        if (grant.access == Access::Import) served_folders.push_back(grant.folder);
    }
    const Texts settings = {token_,
                            name_of(named.form),
                            job.source,
                            named.filename,
                            named.import_paths.at(0),
                            trial.prelude,
                            job.seed ? std::to_string(*job.seed) : "",
                            std::to_string(job.recursion_limit),
                            std::to_string(job.int_digits_limit)};
    return encode(settings) + encode(named.arguments) + encode(trial.plan) + encode(file_names) +
           encode(served_folders);
}

std::optional<Texts> ChildMessages::take() {
    constexpr size_t kHeadSize = kTokenSize + sizeof(MessageLength);
    for (;;) {
        // The end may be the start of a token.
        unread_.erase(0, std::min(unread_.find(token_), unread_.size() - std::min(unread_.size(), kTokenSize)));
        if (unread_.size() < kHeadSize) return std::nullopt;
        MessageLength length = 0;
        unread_.copy(reinterpret_cast<char*>(&length), sizeof(length), kTokenSize);
        if (length > unread_.size() - kHeadSize) return std::nullopt;
        Texts message;
        const bool is_sound = decode(std::string_view(unread_).substr(kHeadSize, length), message) && !message.empty();
        unread_.erase(0, kHeadSize + length);
        if (is_sound) return message;
    }
}

Texts look_for_module(const std::vector<Grant>& grants, const std::string& path) {
    constexpr size_t kLongestSource = size_t{256} << 20;
    std::error_code error;
    const std::string real = std::filesystem::canonical(path.c_str(), error);
    const auto holds_it = [&](const Grant& grant) {
        return grant.access == Access::Import &&
               (real + "/").starts_with(grant.folder == "/" ? "/" : grant.folder + "/");
    };
    if (error || std::ranges::none_of(grants, holds_it)) return {};
    if (std::filesystem::is_directory(real, error)) return path.ends_with(".py") ? Texts{} : Texts{""};
    if (!real.ends_with(".py")) return {};
    const Descriptor file(open(real.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    const std::optional<std::string> source = read_plain_file(file, kLongestSource);
    return source ? Texts{*source} : Texts{};
}

}  // namespace fathom

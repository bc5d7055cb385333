// Matching a call's arguments to a Python function's parameters, with CPython's messages when they do not fit.
#include <algorithm>

#include "interpreter/frames.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/complaints.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

class Binder {
public:
    Binder(Vm& vm, const Function& function, const Arguments& arguments, Slot* parameters)
        : vm_(vm),
          function_(function),
          code_(*function.code),
          arguments_(arguments),
          parameters_(parameters),
          names_(code_.local_names->values().first(code_.positional_count + code_.keyword_only_count)),
          defaults_(function.defaults != nullptr ? function.defaults->values() : Values()) {}

    Status bind() {
        const size_t given = arguments_.positional_count;
        const size_t taken = std::min<size_t>(given, code_.positional_count);
        std::copy_n(arguments_.values, taken, parameters_);
        size_t next = names_.size();
        if ((code_.flags & kVariadic) != 0)
            parameters_[next++] = Tuple::create(vm_, arguments_.positional().subspan(taken));
        if ((code_.flags & kVariadicKeywords) != 0) parameters_[next] = other_keywords_ = Dict::create(vm_);
        if (arguments_.keyword_names != nullptr) TRY(bind_keywords());
        if (given > taken && (code_.flags & kVariadic) == 0) return raise_too_many();

        bool is_complete = true;
        for (size_t index = taken; index < code_.positional_count; ++index) {
            const size_t from_end = code_.positional_count - index;
            if (!parameters_[index] && from_end <= defaults_.size())
                parameters_[index] = defaults_[defaults_.size() - from_end];
            is_complete &= static_cast<bool>(parameters_[index]);
        }
        if (!is_complete) return raise_missing(0, code_.positional_count, "positional");
        for (size_t index = code_.positional_count; index < names_.size(); ++index) {
            if (!parameters_[index] && function_.keyword_defaults != nullptr) {
                parameters_[index] = function_.keyword_defaults->get(names_[index].as<Str>());
            }
            is_complete &= static_cast<bool>(parameters_[index]);
        }
        return is_complete ? Status() : raise_missing(code_.positional_count, names_.size(), "keyword-only");
    }

private:
    static const char* plural(size_t count) { return count == 1 ? "" : "s"; }

    const Str& callee() const {
        return function_.qualified_name != nullptr ? *function_.qualified_name : *code_.qualified_name;
    }

    Status bind_keywords() {
        const Value* value = arguments_.values + arguments_.positional_count;
        for (const Value name : *arguments_.keyword_names) {
            vm_.poll_bytes(names_.size_bytes());
            const auto found = std::find(names_.begin() + code_.positional_only_count, names_.end(), name);
            if (found != names_.end()) {
                Slot& parameter = parameters_[found - names_.begin()];
                if (parameter)
                    return vm_.raise(TypeError, "{}() got multiple values for argument '{}'", callee(), name.as<Str>());
                parameter = *value++;
            } else if (other_keywords_ != nullptr) {
                other_keywords_->set(vm_, name.as<Str>(), *value++);
            } else {
                return raise_unexpected(name.as<Str>());
            }
        }
        return {};
    }

    Raised raise_unexpected(Str& name) const {
        StrBuilder misplaced(vm_);
        for (const Value parameter : names_.first(code_.positional_only_count)) {
            if (std::ranges::find(*arguments_.keyword_names, parameter) == arguments_.keyword_names->end()) continue;
            if (misplaced.size() != 0) misplaced.append(", ");
            misplaced.append(parameter.as<Str>());
        }
        if (misplaced.size() == 0) {
            return raise_unexpected_keyword(vm_, callee(), name, names_.subspan(code_.positional_only_count));
        }
        return vm_.raise(TypeError, "{}() got some positional-only arguments passed as keyword arguments: '{}'",
                         callee(), misplaced.finish());
    }

    Raised raise_too_many() const {
        const size_t given = arguments_.positional_count;
        const size_t most = code_.positional_count;
        const auto keyword_only = static_cast<size_t>(std::count_if(
            parameters_ + most, parameters_ + names_.size(), [](Value each) { return static_cast<bool>(each); }));
        const Str* expected = defaults_.empty() ? format_text(vm_, "{} positional argument{}", most, plural(most))
                                                : format_text(vm_, "from {} to {} positional arguments",
                                                              static_cast<int64_t>(most - defaults_.size()), most);
        if (keyword_only == 0) {
            return vm_.raise(TypeError, "{}() takes {} but {} {} given", callee(), expected, given,
                             given == 1 ? "was" : "were");
        }
        return vm_.raise(TypeError,
                         "{}() takes {} but {} positional argument{} (and {} keyword-only argument{}) were given",
                         callee(), expected, given, plural(given), keyword_only, plural(keyword_only));
    }

    Raised raise_missing(size_t begin, size_t end, std::string_view kind) const {
        const auto count = static_cast<size_t>(std::count(parameters_ + begin, parameters_ + end, Value()));
        StrBuilder listed(vm_);
        size_t shown = 0;
        for (size_t index = begin; index < end; ++index) {
            if (parameters_[index]) continue;
            if (shown++ != 0) listed.append(shown < count ? ", " : count == 2 ? " and " : ", and ");
            listed.append(*format_text(vm_, "'{}'", names_[index].as<Str>()));
        }
        return vm_.raise(TypeError, "{}() missing {} required {} argument{}: {}", callee(), count, kind, plural(count),
                         listed.finish());
    }

    Vm& vm_;
    const Function& function_;
    const Code& code_;
    const Arguments& arguments_;
    Slot* parameters_;
    Values names_;
    Values defaults_;
    Dict* other_keywords_ = nullptr;
};

}  // namespace

Status bind_arguments(Vm& vm, Function& function, const Arguments& arguments, Slot* parameters) {
    return Binder(vm, function, arguments, parameters).bind();
}

}  // namespace fathom

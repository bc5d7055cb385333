#include "modules/import/absences.h"

#include <algorithm>
#include <cctype>

#include "modules/import/embedded_library.h"
#include "modules/import/finder.h"
#include "modules/import/standard_names.h"
#include "runtime/binding/module.h"
#include "runtime/code/compile.h"
#include "runtime/containers/dict.h"
#include "runtime/guard/code_names.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/parties.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

constexpr size_t kLongestName = 200;

std::string_view first_name(std::string_view dotted) { return dotted.substr(0, dotted.find('.')); }

// A C extension is in a package that can be found. Only the standard library's submodules differ between versions.
std::string_view need_for(Vm& vm, std::string_view name) {
    return to_utf8(vm, *format_text(vm, "import {}", is_standard_module(first_name(name)) ? name : first_name(name)));
}

Lack lack_of_module(Vm& vm, Str& name, std::string_view reason) {
    const std::string_view text = to_utf8(vm, *substring(vm, name, 0, std::min(name.size(), kLongestName)));
    Str* sentence = format_text(vm, "Fathom lacks the module '{}'{}{}.", text, reason.empty() ? "" : ": ", reason);
    return {to_utf8(vm, *sentence), need_for(vm, text), text};
}

bool is_import_machinery(Vm& vm, const Code& code) {
    constexpr std::string_view kFiles[] = {"/importlib/", "/_amendments/importlib", "/_fathom_import", "/pkgutil",
                                           "/runpy"};
    if (!code.source->is_embedded) return false;
    const std::string_view file = to_utf8(vm, *code.source->filename).substr(kEmbeddedFolder.size());
    return std::ranges::any_of(kFiles, [&](std::string_view start) { return file.starts_with(start); });
}

bool is_name_character(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || byte == '.';
}

class Survey {
public:
    explicit Survey(Vm& vm) : vm_(vm), seen_(Set::create(vm)), waiting_(List::create(vm)) {}

    // `folder` is where its relative imports start, if it is in a package.
    Status read(const Code& code, Str* folder) {
        CodeNames names(vm_);
        TRY(names.add(vm_, code));
        for (const Set* imports : {names.modules, names.members}) {
            for (size_t position = 0; const Value name = imports->next(position);) {
                TRY(follow(to_utf8(vm_, name.as<Str>()), folder));
            }
        }
        TRY(read_attributes(names));
        return read_texts(names);
    }

    Status follow(std::string_view name, Str* folder) {
        name.remove_prefix(std::min(name.find_first_not_of('.'), name.size()));
        if (name.empty()) return {};
        Str& first = intern(vm_, first_name(name));
        ModuleLocation location = folder != nullptr ? find_in_folder(vm_, *folder, first) : ModuleLocation{};
        if (!location) location = TRY(find_module(vm_, first, {}));
        if (!location && !vm_.modules->get(first)) vm_.host().foresee_need(need_for(vm_, first_name(name)));
        for (; location;
             location = find_in_folder(vm_, (*location.folders)[0].as<Str>(), intern(vm_, first_name(name)))) {
            vm_.poll();
            if (location.form == ModuleLocation::Form::File) TRY(add_file(*location.filename));
            name.remove_prefix(std::min(first_name(name).size() + 1, name.size()));
            if (name.empty() || location.folders == nullptr) break;
        }
        return {};
    }

    Status read_files() {
        while (!waiting_->empty()) {
            Str& filename = waiting_->pop().as<Str>();
            const std::string_view path = to_utf8(vm_, filename);
            int result = 0;
            const Bytes* bytes = read_file(vm_, path, Purpose::Import, result);
            if (bytes == nullptr) continue;
            const Result<Code*> code = compile_file(vm_, bytes->view(), filename);
            if (code.raised()) {
                vm_.take_pending();
                vm_.host().note_lack(kNewerSyntax);
                continue;
            }
            TRY(read(*code.value(), Str::from_utf8(vm_, path.substr(0, path.rfind('/')))));
        }
        return {};
    }

private:
    Result<bool> mentions(const CodeNames& names, std::initializer_list<std::string_view> words) const {
        for (const std::string_view word : words) {
            Str& name = intern(vm_, word);
            if (TRY(names.loaded->contains(vm_, &name)) || TRY(names.attributes->contains(vm_, &name))) return true;
        }
        return false;
    }

    // Packages are left out, since they try for much that they can do without.
    Status add_file(Str& filename) {
        if (party_of_file(vm_, filename) != Party::Program || TRY(seen_->contains(vm_, &filename))) return {};
        waiting_->append(vm_, &filename);
        return seen_->add(vm_, &filename);
    }

    Status read_attributes(const CodeNames& names) {
        for (size_t outer = 0; const Value module = names.modules->next(outer);) {
            const std::string_view module_name = to_utf8(vm_, module.as<Str>());
            if (!is_standard_module(module_name)) continue;
            for (size_t inner = 0; const Value attribute = names.attributes->next(inner);) {
                vm_.poll();
                if (is_only_in_cpython(module_name, to_utf8(vm_, attribute.as<Str>()))) {
                    vm_.host().foresee_need(kAnyCPython);
                }
            }
        }
        return {};
    }

    // A module may be named in a string, for importlib, for `mock.patch` or in code to execute.
    Status read_texts(const CodeNames& names) {
        const bool imports_by_name = TRY(mentions(names, {"__import__", "import_module", "find_spec"}));
        const bool patches = TRY(mentions(names, {"patch"}));
        const bool executes = TRY(mentions(names, {"exec", "eval"}));
        for (size_t position = 0; const Value literal = names.texts->next(position);) {
            vm_.poll();
            const std::string_view text = to_utf8(vm_, literal.as<Str>());
            const bool is_name = std::ranges::all_of(text, is_name_character);
            if (is_name && (imports_by_name || (patches && text.find('.') != std::string_view::npos))) {
                TRY(follow(text, nullptr));
            }
            if (executes && text.find("import") != std::string_view::npos) TRY(follow_words(text));
        }
        return {};
    }

    Status follow_words(std::string_view text) {
        while (!text.empty()) {
            const auto size = static_cast<size_t>(std::ranges::find_if_not(text, is_name_character) - text.begin());
            TRY(follow(text.substr(0, size), nullptr));
            text.remove_prefix(std::min(size + 1, text.size()));
        }
        return {};
    }

    Vm& vm_;
    Set* seen_;
    List* waiting_;
};

}  // namespace

void mark_missing_module(Vm& vm, Str& name, std::string_view reason, ExceptionObject& error) {
    mark_lack(vm, lack_of_module(vm, name, reason), error);
}

void note_vain_search(Vm& vm, Str& name) {
    const Frame* frame = vm.execution.frame;
    for (; frame->code != nullptr && is_import_machinery(vm, *frame->code); --frame) vm.poll();
    if (frame->code != nullptr && party_of(*frame->code) != Party::Program && party_of(*frame->code) != Party::Test) {
        return;
    }
    vm.host().note_lack(lack_of_module(vm, name, why_standard_module_is_absent(to_utf8(vm, name))));
}

void mark_missing_attribute(Vm& vm, Module& module, Str& name) {
    const Str* module_name = module.dict().get(vm.name("__name__")).or_none().try_as<Str>();
    if (module_name == nullptr || name.empty() || name[0] == '_' || name.size() > kLongestName) return;
    const std::string_view text = to_utf8(vm, *module_name);
    if (text.size() > kLongestName || !is_standard_module(first_name(text))) return;
    const bool is_known = is_only_in_cpython(text, to_utf8(vm, name));
    const std::string_view sentence = is_known ? to_utf8(vm, *format_text(vm, "Fathom lacks {}.{}.", text, name)) : "";
    const std::string_view need = to_utf8(vm, *format_text(vm, "from {} import {}", text, name));
    mark_lack(vm, Lack{sentence, need, {}, !is_known}, *vm.pending());
}

Status foresee_needs(Vm& vm, const Code& code) {
    const Budget::Uncounted uncounted(vm);
    Survey survey(vm);
    TRY(survey.read(code, nullptr));
    return survey.read_files();
}

Status foresee_needs_of_module(Vm& vm, Str& name) {
    const Budget::Uncounted uncounted(vm);
    Survey survey(vm);
    TRY(survey.follow(to_utf8(vm, *format_text(vm, "{}.__main__", name)), nullptr));
    return survey.read_files();
}

}  // namespace fathom
